/* Threads leave errno and the rounding mode as they would be without, and do
   not rely on functions that a program may define as stubs.  */
/* { dg-options "-O3 -lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#include <errno.h>
#include <math.h>

int omp_get_thread_num (void) { return 0; }
int omp_get_num_threads (void) { return 1; }
void omp_set_num_threads (int);

#define NEST for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
enum { N = 50 };
double a[N][N], b[N][N];

__attribute__ ((noipa)) void count (int n) { NEST a[i][j]++; }
__attribute__ ((noipa)) void roots (int n) { NEST b[i][j] = sqrt (a[i][j]); }
__attribute__ ((noipa, optimize ("rounding-math"))) void thirds (int n) { NEST a[i][j] /= 3; }

int
main (void)
{
  const int n = N;
  omp_set_num_threads (7);
  count (n);
  NEST if (a[i][j] != 1) return 1;
  a[N - 1][N - 1] = -1, errno = 0;
  roots (n);
  return errno != EDOM;
}

/* { dg-final { scan-remark-times " threads" 1 } } */
