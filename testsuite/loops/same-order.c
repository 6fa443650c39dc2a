/* Loops in their best order still gain where GCC would keep them scalar.  */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -ffp-contract=off" } */

#define T double
#include "../loops-schedule/compare.h"

#include <errno.h>
#include <math.h>

/* The square root may set errno, and its operand may be one of the cells.  */
NEST (normalize, MATRICES (m, m, m);
  FOR (i, 0, n) FOR (j, 0, m) c[i][j] = (c[i][j] - pa[i]) / (sqrt (pb[i]) + 1);)

int
main (void)
{
  COMPARE (normalize);
  COMPARE_AT (normalize, 40, 300, 0);

  static double means[64], variances[64], cells[64 * 300];
  variances[5] = -1;
  errno = 0;
  normalize (64, 0, 0, means, variances, cells);
  if (errno != 0)
    abort ();
  normalize (64, 300, 0, means, variances, cells);
  if (errno != EDOM)
    abort ();
}

/* { dg-final { scan-remark-times "rescheduled: vectors" 1 } } */
