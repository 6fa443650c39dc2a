/* A factorization packs each operand only once it is final.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (right_looking, MATRICES (n, n, n);
  FOR (p, 0, n) FOR (i, p + 1, n)
    {
      a[i][p] /= 1 + a[p][p];
      FOR (j, p + 1, n) a[i][j] -= a[i][p] * a[p][j];
    })

NEST (left_looking, MATRICES (n, n, n);
  FOR (i, 0, n)
    {
      FOR (j, 0, i)
        {
          FOR (k, 0, j) a[i][j] -= a[i][k] * a[k][j];
          a[i][j] /= 1 + a[j][j];
        }
      FOR (j, i, n) FOR (k, 0, i) a[i][j] -= a[i][k] * a[k][j];
    })

NEST (cholesky, MATRICES (n, n, n);
  FOR (i, 0, n)
    {
      FOR (j, 0, i)
        {
          FOR (k, 0, j) a[i][j] -= a[i][k] * a[j][k];
          a[i][j] /= a[j][j];
        }
      FOR (k, 0, i) a[i][i] -= a[i][k] * a[i][k];
      a[i][i] = __builtin_sqrt (2 + a[i][i]);
    })

int
main (void)
{
  COMPARE (right_looking), COMPARE (left_looking), COMPARE (cholesky);
  COMPARE_AT (right_looking, 275, 1, 1), COMPARE_AT (left_looking, 275, 1, 1);
  COMPARE_AT (cholesky, 275, 1, 1);
}

/* { dg-final { scan-remark-times "register tiles of \[0-9x\]*, packing" 3 } } */
