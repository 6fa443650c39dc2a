/* An array that a sliding window stores to is not private to a lane, and rows
   of booleans are not copied as vectors of masks.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-backend i386 } */
/* { dg-peepx loops-least-gain=0 } */

#define T double
#include "../loops-schedule/compare.h"

NEST (overlapping,
  FOR (j, 0, n)
    {
      FOR (u, j, j + 20) pb[u] = pa[j] * u;
      T level = 0;
      FOR (u, j, j + 20) level = level / 2 + pb[u];
      pc[j] = level;
    })

NEST (flagged, MATRICES (m, m, m); _Bool (*flags)[m] = (void *) pb;
  FOR (j, 0, n)
    {
      T level = 0;
      FOR (k, 0, m)
        {
          level = a[j][k] / (1 + level);
          flags[j][k] = level > 0.01;
        }
    })

int
main (void)
{
  COMPARE (overlapping);
  COMPARE (flagged);
}

/* { dg-final { scan-remark "lanes of .*packing" } } */
