/* Triangular nests run in registers away from the diagonal.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (lower, MATRICES (l, l, n);
  FOR (i, 0, n) FOR (j, 0, i + 1) FOR (k, 0, l)
    c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];)

NEST (in_place, MATRICES (n, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, i + 1, n)
    b[i][j] += a[k][i] * b[k][j];)

NEST (solve, MATRICES (n, m, m);
  FOR (j, 0, m) FOR (i, 0, n)
    {
      T rest = b[i][j];
      FOR (k, 0, i) rest -= a[i][k] * c[k][j];
      c[i][j] = rest / (1 + a[i][i]);
    })

int
main (void)
{
  COMPARE (lower), COMPARE (in_place), COMPARE (solve);
  COMPARE_AT (in_place, 530, 9, 1), COMPARE_AT (solve, 530, 9, 1);
}

/* { dg-final { scan-remark-times "register tiles of \[0-9x\]*, packing" 3 } } */
