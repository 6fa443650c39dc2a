/* A comparison that the source makes only on numbers raises no exception on a
   NaN, and errno ends as the source leaves it.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#define NEST for (int j = 0; j < n; j++) for (int i = 0; i < n; i++)
enum { N = 40 };
double a[N][N], b[N][N];

__attribute__ ((noipa)) void
positive (int n)
{
  NEST
    if (!isnan (a[i][j]) && a[i][j] > 0)
      b[i][j] = a[i][j];
}

__attribute__ ((noipa)) void
one_kind (int n)
{
  NEST b[i][j] = exp (a[i][j]);
}

__attribute__ ((noipa)) void
two_kinds (int n)
{
  NEST b[i][j] = exp (a[i][j]) + sqrt (a[i][j]);
}

int
main (void)
{
  a[5][7] = NAN, a[1][30] = 1e9, a[30][1] = -1;
  feclearexcept (FE_ALL_EXCEPT);
  positive (N);
  if (fetestexcept (FE_INVALID) || b[1][30] != 1e9 || b[5][7] != 0)
    abort ();
  errno = 0, one_kind (N);
  if (errno != ERANGE)
    abort ();
  errno = 0, two_kinds (N);
  return errno != ERANGE;
}

/* { dg-final { scan-remark-times "rescheduled: interchange" 2 } } */
/* { dg-final { scan-remark-times "may set errno" 1 } } */
