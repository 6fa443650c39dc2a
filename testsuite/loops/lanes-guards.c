/* Lanes touch no cell, and raise no exception, that their iterations do not.
   They set errno where those do.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-require-backend i386 } */
/* { dg-peepx loops-least-gain=0 } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define T double
#include "../loops-schedule/compare.h"

NEST (solve, MATRICES (m, m, m);
  FOR (j, 0, n)
    for (int k = m - 1; k >= 0; k--)
      if (b[j][k] != 0)
        {
          b[j][k] /= a[k][k];
          FOR (i, 0, k) b[j][i] -= b[j][k] * a[k][i];
        })

NEST (roots, MATRICES (m, m, m);
  FOR (j, 0, n) FOR (k, 0, m) b[j][k] = sqrt (1 + a[j][k]);)

/* COUNT zeros that end at a page which cannot be touched.  */
static T *
before_a_gap (int count, int protection)
{
  long page = getpagesize (), bytes = (count * sizeof (T) / page + 1) * page;
  char *all = mmap (0, bytes + page, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect (all + bytes, page, PROT_NONE);
  return (T *) (all + bytes) - count;
}

static void
check_solve (int n, int m)
{
  T *a = before_a_gap (m * m, PROT_READ | PROT_WRITE), want[n * m + 1];
  T *b = before_a_gap (n * m, PROT_READ | PROT_WRITE);
  /* With no guard true, nothing is stored and the matrix is not read.  */
  solve (n, m, 0, before_a_gap (m * m, PROT_NONE), before_a_gap (n * m, PROT_READ), 0);
  /* Idle lanes would multiply zero by these infinities.  */
  FOR (k, 0, m) FOR (i, 0, k + 1) a[k * m + i] = k == m - 1 && i == 0 && k ? INFINITY : 1 + (i == k);
  FOR (i, 0, n * m) b[i] = want[i] = i / m % 3 ? 1 + i % m * 0.5 : 0;
  solve_plain (n, m, 0, a, want, 0);
  feclearexcept (FE_ALL_EXCEPT);
  solve (n, m, 0, a, b, 0);
  if (fetestexcept (FE_INVALID | FE_DIVBYZERO) || memcmp (b, want, n * m * sizeof (T)))
    printf ("solve fails at %d, %d\n", n, m), exit (1);
}

static void
check_roots (int n, int m)
{
  T *a = before_a_gap (n * m, PROT_READ | PROT_WRITE);
  T *b = before_a_gap (n * m, PROT_READ | PROT_WRITE);
  errno = 0;
  roots (n, m, 0, a, b, 0);
  int quiet = errno;
  a[n * m / 2] = -9;
  roots (n, m, 0, a, b, 0);
  if (quiet || errno != EDOM)
    printf ("roots fails at %d, %d\n", n, m), exit (1);
}

int
main (void)
{
  COMPARE (solve);
  COMPARE (roots);
  FOR (n, 1, 20)
    for (int m = 1; m < 20; m += 3)
      check_solve (n, m), check_roots (n, m);
}

/* { dg-final { scan-remark-times "rescheduled: lanes of" 2 } } */
/* { dg-final { scan-remark "packing, unroll and jam" } } */
