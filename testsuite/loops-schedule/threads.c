/* Outer parallel loops run on libgomp, with the same results.  */
/* { dg-options "-O3 -ffp-contract=off -lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#define T double
#include "compare.h"

NEST (product, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l) c[i][j] += a[i][k] * b[k][j];)

NEST (added, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T sum = 0;
      FOR (k, 0, l) sum += a[i][k] * b[k][j];
      c[i][j] += sum;
    })

NEST (solve, MATRICES (n, m, m);
  FOR (i, 0, n) FOR (k, 0, i) FOR (j, 0, m) b[i][j] -= a[i][k] * b[k][j];)

NEST (already_good, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 0, m) c[i][j] = a[i][j] + 3 * b[i][j];)

/* One iteration leaves a scalar for the nest after.  */
NEST (handed_on, MATRICES (m, m, m);
  T kept = 1;
  FOR (i, 0, n) FOR (j, 0, m)
    if (i == l)
      kept += a[i][j];
  FOR (i, 0, n) FOR (j, 0, m) b[i][j] *= kept;)

int
main (void)
{
  COMPARE (handed_on);
  COMPARE (product), COMPARE (added), COMPARE (solve), COMPARE (already_good);
}

/* { dg-final { scan-remark-times " threads" 6 } } */
/* { dg-final { scan-assembler GOMP_parallel } } */
