/* pow (x, 2) is the product that GCC makes of it, and sets no errno.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include <math.h>
#define T double
#include "compare.h"

NEST (distances, MATRICES (l, l, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T sum = 0;
      FOR (k, 0, l) sum += pow (a[i][k] - b[j][k], 2);
      c[i][j] = sqrt (sum);
    })

void
cubes (int n, T a[n][n])
{
  FOR (j, 0, n) FOR (i, 0, n) a[i][j] = pow (a[i][j], 3);
}

int
main (void)
{
  COMPARE (distances);
}

/* { dg-final { scan-remark-times ", packing" 1 } } */
/* { dg-final { scan-remark-times "may set errno" 1 } } */
