/* Nests that read one matrix take turns on its rows.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (both_ways, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 0, m) pb[i] += a[i][j] * pb[n + j];
  FOR (j, 0, m) FOR (i, 0, n) pc[j] += a[i][j] * pb[i];)

NEST (two_passes, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 1, m - 1) b[i][j] = a[i][j - 1] + a[i][j + 1];
  FOR (i, 1, n - 1) FOR (j, 1, m - 1) c[i][j] = b[i - 1][j] + b[i + 1][j];)

int
main (void)
{
  COMPARE (both_ways), COMPARE (two_passes);
}

/* { dg-final { scan-remark-times "fusion" 2 } } */
