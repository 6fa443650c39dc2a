/* Vectors and lanes that trade places round a loop all move at once.  */
/* { dg-each-options -O2 "-Os -g" } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

TWICE (trade, (u32x4 *v, int n),
  u32x4 a = v[0], b = v[1], c = v[2];
  for (int i = 0; i < n; i++)
    {
      u32x4 t = a;
      a = b;
      b = __builtin_shuffle (c, t, (u32x4) { 5, 0, 7, 2 });
      c = t;
    }
  v[0] = a, v[1] = b, v[2] = c;)

TWICE (previous, (u32x4 *v, int n),
  u32x4 now = v[0], before;
  do
    before = now, now = __builtin_shuffle (now, (u32x4) { 1, 0, 3, 2 }) * 3 + now[3];
  while (--n > 0);
  v[1] = before, v[2] = now;)

/* The loop has two entries.  */
TWICE (tangled, (u32x4 *v, int n),
  u32x4 a = v[0], b = v[1], t;
  if (n & 1)
    goto second;
first:
  t = a, a = __builtin_shuffle (b, (u32x4) { 2, 3, 1, 0 }), b = t;
second:
  b[1] += a[2];
  if (n-- > 0)
    goto first;
  v[0] = a, v[1] = b;)

int
main (void)
{
  COMPARE (trade) COMPARE (previous) COMPARE (tangled)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { same-code-with-debug } } */
