/* Rows whose cells wait for each other advance side by side.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (relax, MATRICES (m, m, m);
  FOR (t, 0, l) FOR (y, 1, n - 1) FOR (x, 1, m - 1)
    a[y][x] = 0.2 * (a[y][x - 1] + a[y - 1][x + 1] + a[y][x + 1] + a[y + 1][x - 1]);)

NEST (smooth, MATRICES (m, m, m);
  FOR (y, 0, n) FOR (x, 1, m) b[y][x] = 0.9 * b[y][x - 1] + a[y][x];)

NEST (substitute, MATRICES (n, n, n);
  FOR (i, 0, n)
    {
      FOR (j, 0, i) pb[i] -= a[i][j] * pb[j];
      pb[i] /= 1 + a[i][i];
    })

int
main (void)
{
  COMPARE (relax), COMPARE (smooth), COMPARE (substitute);
}

/* { dg-final { scan-remark-times "interleaved rows" 2 } } */
/* { dg-final { scan-remark-times "skewing" 1 } } */
/* { dg-final { scan-remark "register tiles of 8x1" } } */
