/* Iterations that form no band run side by side, with work arrays of their own.
   The last leaves its values in those arrays.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx loops-least-gain=0 } */

#include <math.h>

#define T float
#include "compare.h"

NEST (solve_lines, MATRICES (m + 1, m + 1, m + 1);
  FOR (j, 0, n)
    {
      c[0][0] = 2 + a[j][0];
      FOR (k, 1, m)
        {
          T pivot = 1 / c[0][k - 1];
          c[0][k] = 2 + a[j][k] - pivot * a[j][k - 1];
          b[j][k] -= pivot * b[j][k - 1];
        }
      for (int k = m - 2; k >= 0; k--)
        b[j][k] = (b[j][k] - b[j][k + 1]) / c[0][k];
    })

NEST (faces, MATRICES (m + 4, m + 4, m + 4); T near[3];
  FOR (y, 0, n) FOR (x, 0, m)
    {
      FOR (s, 0, 3) near[s] = a[y][x + s] + x;
      b[y][x] = near[0] > near[2] ? sqrtf (near[1]) : near[2] / near[0];
    })

int
main (void)
{
  COMPARE (solve_lines);
  COMPARE (faces);
}

/* { dg-final { scan-remark-times "lanes of \[^;\]*private arrays" 2 on i386 aarch64 } } */
/* { dg-final { fired loops } } */
