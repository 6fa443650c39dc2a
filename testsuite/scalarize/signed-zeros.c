/* Selects between floating-point lanes keep signed zeros and the bits of NaNs.  */
/* { dg-options -O2 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

static const unsigned special[] = { 0, 0x80000000, 0x7fa00001, 0xffc00002, 0x3f800000 };

TWICE (choose, (s32x4 *v, int n),
  for (int i = 0; i < 8; i++)
    v[i / 4][i % 4] = special[(i < 4 ? n + i : n / 5) % 5];
  f32x4 a = (f32x4) v[0], b = (f32x4) v[1];
  s32x4 less = a < b;
  v[2] = (less & (s32x4) a) | (~less & (s32x4) b);
  v[3] = (s32x4) b ^ (((s32x4) a ^ (s32x4) b) & (a >= b));
  v[4] = (s32x4) -a & (a == b);
  v[5] = (s32x4) (a + 0.0f) & (a == a);)

int
main (void)
{
  COMPARE (choose)
}

/* { dg-final { fired scalarize } } */
