/* Const math functions and complex numbers may appear in a nest.  */
/* { dg-each-options "-O3 -ffp-contract=off" "-O3 -ffp-contract=off -fno-math-errno -fcx-limited-range" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <complex.h>
#include <errno.h>
#include <math.h>
#define CELL double
#define CELLS 8000
#include "twice.h"

TWICE (distances, (int n, CELL a[n][n], CELL b[n][n]),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        CELL sum = 0;
        for (int k = 0; k < n; k++)
          sum += fabs (b[i][k] - b[k][j]);
        a[i][j] = sqrt (sum);
      })

TWICE (roots, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = sqrt (b[i][j] - 100) > 3;)

TWICE (complex_product, (int n, double complex a[n][n], double complex b[n][n]),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double complex sum = 0;
        for (int k = 0; k < n; k++)
          sum += b[i][k] * conj (b[k][j]);
        a[i][j] = sum;
      })

TWICE (complex_in_place, (int n, double complex a[n][n], double complex b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] *= b[i][j];)

int
main (void)
{
  for (int n = 1; n < 60; n += 26)
    BOTH (distances, n), BOTH (roots, n), BOTH (complex_product, n), BOTH (complex_in_place, n);
#ifndef __NO_MATH_ERRNO__
  errno = 0;
  roots (50, (void *) got, (void *) input);
  if (errno != EDOM)
    abort ();
#endif
  return 0;
}

/* { dg-final { scan-remark-times "rescheduled|no faster order" 4 } } */
