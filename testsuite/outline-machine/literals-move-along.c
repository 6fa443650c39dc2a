/* A load from a literal pool takes its constant into the body, and the words
   that stay behind are still found.  */
/* { dg-options "-Oz -fno-pie -no-pie" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend arm } */
/* { dg-final { scan-assembler {_pool:\n\t\.word} } } */
/* { dg-final { smaller-than-plain } } */

unsigned shared_cell, own1, own2, own3, own4, own5, own6;

__attribute__ ((noipa)) void
add (unsigned *cell, unsigned amount)
{
  *cell += amount;
}

#define USER(id) \
  __attribute__ ((noipa)) unsigned user##id (void) \
  { \
    add (&own##id, 0x11223300 + id); \
    add (&shared_cell, 0x01234567); \
    return own##id ^ (0x55667700 + id); \
  }
USER (1) USER (2) USER (3) USER (4) USER (5) USER (6)

int
main (void)
{
  return (user1 () & user2 () & user3 () & user4 () & user5 () & user6 ()) != 0x44444400
         || shared_cell != 6 * 0x01234567;
}
