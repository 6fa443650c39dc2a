/* Windows that are cut off at the edges run at full speed inside.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

#define IS_INSIDE(y, x) ((y) >= 0 && (y) < n && (x) >= 0 && (x) < m)

NEST (blur, MATRICES (m, 3, m);
  FOR (y, 0, n) FOR (x, 0, m)
    {
      T sum = 0;
      FOR (u, -1, 2) FOR (v, -1, 2)
        if (IS_INSIDE (y + u, x + v))
          sum += a[y + u][x + v] * b[u + 1][v + 1];
      c[y][x] = sum;
    })

NEST (layer, MATRICES (m, 18, m);
  FOR (o, 0, l) FOR (y, 0, n) FOR (x, 0, m) FOR (i, 0, 2) FOR (u, -1, 2) FOR (v, -1, 2)
    if (IS_INSIDE (y + u, x + v))
      c[o * n + y][x] += a[i * n + y + u][x + v] * b[o][9 * i + 3 * u + v + 4];)

int
main (void)
{
  COMPARE (blur), COMPARE (layer);
}

/* { dg-final { scan-remark-times "rescheduled" 2 } } */
/* { dg-final { scan-remark "peeled borders" } } */
