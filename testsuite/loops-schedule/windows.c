/* Short loops over a window are unrolled into the nest around them.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (channels,
  T (*in)[m + 2] = (void *) pa, (*weights)[l][3] = (void *) pb, (*out)[m] = (void *) pc;
  FOR (o, 0, n) FOR (x, 0, m)
    {
      T sum = 0;
      FOR (c, 0, l) FOR (d, 0, 3) sum += in[c][x + d] * weights[o][c][d];
      out[o][x] = sum > 0 ? sum : 0;
    })

NEST (fixed_window, MATRICES (m, 5, m);
  FOR (y, 2, n - 2) FOR (x, 2, m - 2)
    {
      T sum = 0;
      FOR (dy, -2, 3) FOR (dx, -2, 3) sum += a[y + dy][x + dx] * b[dy + 2][dx + 2];
      c[y][x] = sum;
    })

NEST (any_window, MATRICES (m, l, m);
  FOR (y, 0, n - l + 1) FOR (x, 0, m - l + 1)
    {
      T sum = 0;
      FOR (dy, 0, l) FOR (dx, 0, l) sum += a[y + dy][x + dx] * b[dy][dx];
      c[y][x] = sum;
    })

int
main (void)
{
  COMPARE (channels), COMPARE (fixed_window), COMPARE (any_window);
}

/* { dg-final { scan-remark "register tiles" } } */
/* { dg-final { scan-remark-times "optimized: peepx: loops" 3 } } */
