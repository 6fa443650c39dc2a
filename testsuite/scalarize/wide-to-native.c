/* A vector that is too wide is split into those that the target has.  */
/* { dg-options -O2 } */
/* { dg-require-backend i386 aarch64 } */

#include "support/check.h"

VECTOR (s32x16, int, 16);

TWICE (accumulate, (u32x16 *v, int n),
  u32x16 sum = v[0];
  for (int i = 0; i < n % 6; i++)
    {
      sum += v[i] & (u32x16) ((s32x16) v[i] > (s32x16) sum);
      sum = __builtin_shufflevector (sum, sum, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14, 1, 0, 3, 2);
    }
  v[7] = sum;)

int
main (void)
{
  COMPARE (accumulate)
}

/* { dg-final { scan-remark "into narrower vectors" } } */
/* { dg-final { scan-remark-not "into (lanes|words)" } } */
/* { dg-final { scan-assembler {paddd|add\tv[0-9]+\.4s} } } */
