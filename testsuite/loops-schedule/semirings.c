/* Any update of a cell will do for a register tile, selections too.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T int
#include "compare.h"

NEST (shortest, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    c[i][j] = a[i][k] + b[k][j] < c[i][j] ? a[i][k] + b[k][j] : c[i][j];)

NEST (matches, MATRICES (l, l, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    c[i][j] += a[i][k] > b[j][k] ? a[i][k] : k;)

NEST (hashed, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    c[i][j] = (c[i][j] * 31u) ^ (a[i][k] & b[k][j]);)

int
main (void)
{
  COMPARE (shortest), COMPARE (matches), COMPARE (hashed);
}

/* { dg-final { scan-remark-times "register tiles" 3 } } */
