/* Threads follow the caller's rounding mode, and the caller sees the exceptions
   that they raise, but none from an earlier nest.  */
/* { dg-options "-O3 -lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#include <fenv.h>

void omp_set_num_threads (int);

enum { N = 40 };
double a[N][N], b[N][N];

__attribute__ ((noipa)) void
invert (int n)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i][j] = 1 / a[i][j];
}

int
main (void)
{
  omp_set_num_threads (3);
  for (int i = 0; i < N * N - 1; i++)
    a[i / N][i % N] = 3;
  invert (N);
  if (!fetestexcept (FE_DIVBYZERO))
    return 1;

  double nearest = b[0][0];
  a[N - 1][N - 1] = 3;
  feclearexcept (FE_ALL_EXCEPT);
  fesetround (FE_UPWARD);
  invert (N);
  return fetestexcept (FE_DIVBYZERO) || b[0][0] == nearest
         || b[N - 1][N - 1] != b[0][0];
}

/* { dg-final { scan-remark " threads" } } */
