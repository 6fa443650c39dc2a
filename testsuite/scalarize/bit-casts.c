/* A cast keeps every bit, between any lane counts and to or from a scalar.  */
/* { dg-each-options -O2 "-Os -g" } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

TWICE (lanes, (u32x4 *v, int n),
  s8x16 bytes = (s8x16) (v[0] + v[1]) >> 1;
  v[2] = (u32x4) ((u64x2) bytes + (u64x2) v[1]);
  v[3] = (u32x4) ((s16x8) ((u64x2) v[0] >> 12) >> 3);
  v[4] = (u32x4) ((s16x8) bytes ^ (s16x8) (v[0] > v[1]));
  f32x4 real = (f32x4) ((v[0] & 0x807fffff) | 0x40000000);
  v[5] = (u32x4) ((u64x2) (real + real) + 1);
  v[6] = (u32x4) __builtin_convertvector (v[0] >> 9, f32x4);)

TWICE (scalars, (u32x4 *v, int n),
  unsigned long long whole = ((u64x2) v[0])[1];
  whole = (unsigned long long) ((s16x4) whole >> 2) + 1;
  u64x1 single = (u64x1) ((s16x4) whole | 1) << 7;
  v[2] = (u32x4) (u64x2) { single[0], (unsigned) ~(s8x4) v[1][2] };)

TWICE (unions, (u32x4 *v, int n),
  union { s16x8 all; s16x4 half[2]; } u = { (s16x8) (v[0] * 3) };
  u.half[1] ^= u.half[0];
  v[2] = (u32x4) u.all + 1;
  union { u32x4 bits; _Complex double z; } c = { v[1] >> 2 | 0x20000000 };
  c.z = ~c.z;
  v[3] = c.bits + 1;)

int
main (void)
{
  COMPARE (lanes) COMPARE (scalars) COMPARE (unions)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { same-code-with-debug } } */
