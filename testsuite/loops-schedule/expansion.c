/* A sum that cannot live in its cell gets a tile of scratch.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (wide, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      double sum = 0, other = 1;
      FOR (k, 0, l) sum += (double) a[i][k] * b[k][j], other -= a[i][k] * (double) b[k][j];
      c[i][j] = sum + other;
    })

NEST (two_sums, MATRICES (l, l, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T dot = -0.0f, gap = 1;
      FOR (k, 0, l) dot += a[i][k] * b[j][k], gap += a[i][k] - b[j][k];
      c[i][j] += dot / gap;
    })

NEST (columns, MATRICES (m, m, m);
  FOR (j, 0, m)
    {
      T sum = 0;
      FOR (i, 0, n) sum += a[i][j];
      pc[j] += sum * sum;
    })

int
main (void)
{
  COMPARE (wide), COMPARE (two_sums), COMPARE (columns);
  COMPARE_AT (wide, 300, 17, 3), COMPARE_AT (columns, 3, 2100, 0);
}

/* { dg-final { scan-remark-times "scalar expansion" 3 } } */
