/* Clamps stay right, whether or not their limits suit a saturating instruction.  */
/* { dg-options -O2 } */

#include "support/check.h"

static inline __attribute__ ((always_inline)) void
clamp (s32x4 *to, const s32x4 *from, int low, int high)
{
  s32x4 x = *from >> 14, above = x > high, below = x < low;
  x = (x & ~above) | (above & high);
  *to = (x & ~below) | (below & low);
}

TWICE (limits, (s32x4 *v, int n),
  clamp (v + 4, v, -32768, 32767);
  clamp (v + 5, v + 1, 0, 255);
  clamp (v + 6, v + 2, -255, 255);)

int
main (void)
{
  COMPARE (limits)
}

/* { dg-final { fired scalarize on arm riscv } } */
