/* Stencils are skewed and tiled across their time steps.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (line,
  FOR (t, 0, l)
    {
      FOR (x, 1, n - 1) pb[x] = (pa[x - 1] + pa[x] + pa[x + 1]) * 0.3;
      FOR (x, 1, n - 1) pa[x] = (pb[x - 1] + pb[x] + pb[x + 1]) * 0.3;
    })

NEST (plane, MATRICES (m, m, m);
  FOR (t, 0, l)
    {
      FOR (y, 1, n - 1) FOR (x, 1, m - 1)
        b[y][x] = 0.25 * (a[y - 1][x] + a[y + 1][x] + a[y][x - 1] + a[y][x + 1]);
      FOR (y, 1, n - 1) FOR (x, 1, m - 1) a[y][x] = b[y][x];
    })

NEST (fields, MATRICES (m, m, m);
  FOR (t, 0, l)
    {
      FOR (x, 0, m) b[0][x] = t;
      FOR (y, 1, n) FOR (x, 0, m) b[y][x] -= 0.5 * (c[y][x] - c[y - 1][x]);
      FOR (y, 0, n) FOR (x, 1, m) a[y][x] -= 0.5 * (c[y][x] - c[y][x - 1]);
      FOR (y, 0, n - 1) FOR (x, 0, m - 1)
        c[y][x] -= 0.7 * (a[y][x + 1] - a[y][x] + b[y + 1][x] - b[y][x]);
    })

int
main (void)
{
  COMPARE (line), COMPARE (plane), COMPARE (fields);
  COMPARE_AT (line, 1100, 1, 70), COMPARE_AT (plane, 40, 530, 35);
  COMPARE_AT (fields, 40, 530, 35);
}

/* { dg-final { scan-remark-times "time tiles" 3 } } */
