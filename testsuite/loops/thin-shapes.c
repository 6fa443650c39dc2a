/* A product gets a second version for the shapes that no tile can fill.  */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -ffp-contract=off" } */

#define T float
#include "../loops-schedule/compare.h"

NEST (product, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l) c[i][j] += a[i][k] * b[k][j];)

int
main (void)
{
  COMPARE (product);
  COMPARE_AT (product, 1, 150, 130), COMPARE_AT (product, 150, 1, 130);
  COMPARE_AT (product, 150, 130, 1), COMPARE_AT (product, 70, 60, 50);
}

/* { dg-final { scan-remark "rescheduled: .*tiles.*, or .* at some sizes" } } */
