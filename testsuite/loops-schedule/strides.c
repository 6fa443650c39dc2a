/* Loops are interchanged, or tiled where no order suits every array.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T unsigned
#include "compare.h"

NEST (down_columns, MATRICES (m, m, m);
  FOR (j, 0, m) FOR (i, 1, n) a[i][j] += 3 * a[i - 1][j] + b[i][j];)

NEST (guarded, MATRICES (m, m, m);
  FOR (j, 0, m) FOR (i, 0, n) if (a[i][j] > 60) b[i][j] = c[i][j] / a[i][j];)

NEST (transpose, MATRICES (n, m, m);
  FOR (i, 0, n) FOR (j, 0, m) c[i][j] = a[j][i] + b[i][j];)

int
main (void)
{
  COMPARE (down_columns), COMPARE (guarded), COMPARE (transpose);
  COMPARE_AT (transpose, 150, 270, 1);
}

/* { dg-final { scan-remark-times "interchange" 2 } } */
/* { dg-final { scan-remark "cache tiles" } } */
