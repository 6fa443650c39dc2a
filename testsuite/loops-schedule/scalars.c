/* Scalars that pass between statements do not pin the loops.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (swap, MATRICES (m, m, m);
  FOR (j, 0, m) FOR (i, 0, n)
    {
      T old = a[i][j];
      a[i][j] = b[i][j], b[i][j] = old;
    })

NEST (recursive_filter, MATRICES (m, m, m);
  FOR (j, 0, m)
    {
      T last = 0, before = 0;
      FOR (i, 0, n)
        {
          b[i][j] = a[i][j] + 0.4f * last - 0.1f * before;
          before = last, last = b[i][j];
        }
    })

NEST (forces, MATRICES (3, 3, 3);
  FOR (i, 0, n) FOR (j, 0, m)
    c[i][1] += (b[j][0] - a[i][0]) / (1 + a[i][2] * b[j][2]);)

int
main (void)
{
  COMPARE (swap), COMPARE (recursive_filter), COMPARE (forces);
}

/* { dg-final { scan-remark-times "rescheduled: interchange" 2 } } */
/* { dg-final { scan-remark "scalar expansion" } } */
