/* A copy may hold whole loops and conditions, but no way in or out.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late,settings } */
/* { dg-final { scan-assembler {\.Lpeepx[0-9]+_[0-9]+:} } } */

volatile unsigned tag, cell[8];

/* A Thumb leaf with no register to spare could not call a body.  */
__attribute__ ((noipa)) unsigned same (unsigned x) { return x; }

#define USER(id) \
  __attribute__ ((noipa)) unsigned user##id (unsigned x) \
  { \
    tag = id; \
    do \
      if (cell[0]++ & 1) \
        cell[1] += cell[2]; \
    while (cell[0] < 9); \
    if (x == id) \
      return 0; \
    tag = id + 10; \
    return same (cell[1]) * id + tag - 10 - id; \
  }
USER (1) USER (2) USER (3) USER (4) USER (5) USER (6)

int
main (void)
{
  static unsigned (*const user[]) (unsigned) = { user1, user2, user3, user4, user5, user6 };
  for (unsigned id = 1; id <= 6; id++)
    {
      cell[0] = cell[1] = 0;
      cell[2] = id;
      if (user[id - 1] (3) != (id == 3 ? 0 : 4 * id * id))
        return 1;
    }
  return 0;
}
