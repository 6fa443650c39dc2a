/* Right-hand sides that are solved one at a time advance side by side.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

NEST (solve, MATRICES (n, m, m);
  FOR (j, 0, m)
    for (int i = n - 1; i >= 0; i--)
      {
        T rest = b[i][j];
        FOR (k, i + 1, n) rest -= a[i][k] * b[k][j];
        b[i][j] = rest / (a[i][i] + 1);
      })

int
main (void)
{
  COMPARE (solve);
}

/* { dg-final { fired loops } } */
/* { dg-final { scan-remark "register tiles of 1x" on i386 aarch64 } } */
