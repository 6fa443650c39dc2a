/* A counter is still one when a subscript has computed its next value ahead of
   a branch.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define CELL int
#define CELLS 2000
#include "twice.h"

TWICE (rising, (int n, CELL a[n][n], CELL b[n + 1][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (b[i + 1][j] > b[i][j])
        a[i][j] = 1;)

int
main (void)
{
  BOTH (rising, 1), BOTH (rising, 37);
  return 0;
}

/* { dg-final { scan-remark "rescheduled: interchange" } } */
