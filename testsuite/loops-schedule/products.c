/* Products in any loop order keep their sums in registers.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (inner, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      c[i][j] = 0;
      FOR (k, 0, l) c[i][j] += a[i][k] * b[k][j];
    })

NEST (outer, MATRICES (n, m, m);
  FOR (k, 0, l) FOR (i, 0, n) FOR (j, 0, m)
    c[i][j] -= 3 * a[k][i] * (b[k][j] + j);)

NEST (backward, MATRICES (l, l, n);
  for (int j = m - 1; j >= 0; j--) FOR (i, 0, n)
    for (int k = l - 1; k >= 0; k--)
      c[j][i] += a[i][k] * b[j][k];)

int
main (void)
{
  COMPARE (inner), COMPARE (outer), COMPARE (backward);
  COMPARE_AT (inner, 7, 9, 515), COMPARE_AT (outer, 1030, 9, 5);
}

/* { dg-final { scan-remark-times "register tiles of \[0-9x\]*, packing" 3 } } */
/* { dg-final { same-code-with-debug } } */
