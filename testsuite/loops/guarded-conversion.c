/* A conversion to an integer that the source makes only on small numbers raises
   no exception on the others.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <fenv.h>

enum { N = 40 };
double a[N][N];
int b[N][N];

__attribute__ ((noipa)) void
saturate (int n)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        int level = 255;
        if (a[i][j] < 255)
          level = a[i][j];
        b[i][j] = level;
      }
}

/* Nor may the run-time check make one.  */
__attribute__ ((noipa)) void
add_shifted (int n, int is_shifted, double shift)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (is_shifted)
        b[i][j] += a[i][j + (int) shift] > 0;
      else
        b[i][j] += 1;
}

int
main (void)
{
  a[5][7] = 1e30, a[7][5] = 3.5;
  feclearexcept (FE_ALL_EXCEPT);
  saturate (N);
  add_shifted (N, 0, __builtin_nan (""));
  return fetestexcept (FE_INVALID) || b[5][7] != 256 || b[7][5] != 4;
}

/* { dg-final { scan-remark "rescheduled: interchange" } } */
