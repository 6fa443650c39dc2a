/* Functions that must run from where they are, or as they are, call no body.  */
/* { dg-options "-Os" } */
/* { dg-peepx disable=outline-early,outline-late exclude=in_ram* } */
/* { dg-do compile } */
/* { dg-final { scan-assembler-not peepx.outlined } } */
/* { dg-final { scan-remark "left alone: it has a section of its own" } } */
/* { dg-final { scan-remark "left alone: it is marked hot" } } */

volatile unsigned cell[4];

#define USER(attributes, name, id) \
  attributes unsigned name##id (unsigned x) \
  { \
    cell[0] = id; \
    x = x * 0x9e3779b1u + cell[0], x ^= x >> 13, cell[1] = x; \
    x = x * 0x85ebca6bu + cell[2], x ^= x >> 11, cell[3] = x; \
    return x; \
  }
#define FOUR(attributes, name) \
  USER (attributes, name, 1) USER (attributes, name, 2) \
  USER (attributes, name, 3) USER (attributes, name, 4)

FOUR (, in_ram)
FOUR (__attribute__ ((section (".fast"))), placed)
FOUR (__attribute__ ((hot)), hot)
FOUR (__attribute__ ((peepx_off ("outline"))), off)
