/* What GCC compiles without a branch has none in a body either.  Thumb-1 and
   RISC-V manage that only for particular constants.  */
/* { dg-do compile } */
/* { dg-options "-Os" } */
/* { dg-peepx stress disable=outline-machine,rules } */

volatile int v[8];
#define FUNCTION(k, mask) \
  void step##k(int x, int y) { v[1] = v[2] + x; v[3] = mask; v[5] = v[6] ^ y; v[7] = v[0] - x; }
FUNCTION(0, x < 0 ? -1 : 0) FUNCTION(1, y < 0 ? -1 : 0) FUNCTION(2, x == 0) FUNCTION(3, x == 1)
FUNCTION(4, x != 0 ? 5 : 4) FUNCTION(5, x != 0 ? 9 : 8) FUNCTION(6, y != 0 ? 3 : 2) FUNCTION(7, y != 0 ? 7 : 6)

/* { dg-final { fired outline-late } } */
/* { dg-final { scan-assembler-not {\t(j(?!mp|r|al)[a-z]+|b(eq|ne|lt|ge|gt|le|mi|pl)[uz]?|[ct]bn?z)\t} } } */
