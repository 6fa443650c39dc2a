/* Lanes add to a total of reals in their order, and to one of integers in any.
   Windows slide with them, and their borders run alone.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-backend i386 } */

#define T float
#include "../loops-schedule/compare.h"

NEST (residual, MATRICES (m + 2, m + 2, m + 2); T error = 0, worst = 0;
  FOR (i, 1, n) FOR (j, 1, m)
    {
      T change = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / (4 + c[i][j])
                 - a[i][j] / (1 + c[i][j]);
      b[i][j] = a[i][j] + change;
      error += change * change;
      if (change > worst)
        worst = change;
    }
  pa[0] = error, pa[1] = worst;)

NEST (escapes, MATRICES (m, m, m); int count = 0;
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T z = 0;
      FOR (k, 0, l)
        {
          z = z * z / 2 + a[i][j];
          count += z > 0.01f;
        }
    }
  pb[0] = count;)

NEST (smooth, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T level = 0, weight = 1;
      FOR (k, j - 2, j + 3)
        if (k >= 0 && k < m)
          level += a[i][k] / weight, weight += b[i][k];
      c[i][j] = level / weight;
    })

/* Each line starts from what the one before has left in the work array.  */
NEST (handed_on, MATRICES (m + 1, m + 1, m + 1);
  FOR (j, 0, n)
    {
      FOR (k, 1, m) c[0][k] = a[j][k] + 1 / (2 + c[0][k - 1]);
      c[0][0] = b[j][0] = c[0][m / 2];
    })

int
main (void)
{
  COMPARE (residual);
  COMPARE (escapes);
  COMPARE (smooth);
  COMPARE (handed_on);
}

/* { dg-final { scan-remark-times "lanes of" 3 } } */
/* { dg-final { scan-remark "partial sums" } } */
/* { dg-final { scan-remark "peeled borders" } } */
