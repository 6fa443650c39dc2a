/* A loop is cut at the one cell that it both writes and reads throughout.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T int
#include "compare.h"

NEST (paths, MATRICES (n, n, n);
  FOR (k, 0, n) FOR (i, 0, n) FOR (j, 0, n)
    if (a[i][k] + a[k][j] < a[i][j]) a[i][j] = a[i][k] + a[k][j];)

NEST (rebase, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 0, m) a[i][j] -= a[i][i / 2] / 2;)

int
main (void)
{
  COMPARE (paths);
  COMPARE_AT (rebase, 9, 70, 0), COMPARE_AT (rebase, 40, 21, 0);
}

/* { dg-final { scan-remark-times "splitting" 2 } } */
