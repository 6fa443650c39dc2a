/* By default, what the target does well stays as it is: vectors that it has, the
   vectorizer's work, and scalar code.  */
/* { dg-do compile } */
/* { dg-each-options -O2 -O3 } */
/* { dg-peepx disable=rules,loops } */
/* { dg-require-backend i386 aarch64 } */

#include "support/check.h"

float
horizontal (const f32x4 *a, const f32x4 *b, int count)
{
  f32x4 sum = { 0 };
  for (int i = 0; i < count; i++)
    sum += __builtin_shufflevector (a[i], a[i], 1, 0, 3, 2) * b[i];
  return sum[0] + sum[3];
}

s32x4
choose (s32x4 a, s32x4 b, int i)
{
  a[i] = 1;
  return (a & (a > b)) / 8;
}

void
vectorized (short *restrict to, const unsigned char *restrict from)
{
  for (int i = 0; i < 256; i++)
    to[i] = from[i] * 3;
}

/* { dg-final { not-fired scalarize } } */
/* { dg-final { same-code-as-plain } } */
