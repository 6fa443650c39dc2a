/* What libgomp's own system calls do to errno does not show.  */
/* { dg-options "-O3 -lgomp -Wl,--wrap=GOMP_parallel" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#include <errno.h>

void __real_GOMP_parallel (void *, void *, unsigned, unsigned);
int teams;

__attribute__ ((used)) void
__wrap_GOMP_parallel (void *body, void *data, unsigned threads, unsigned flags)
{
  __real_GOMP_parallel (body, data, threads, flags);
  errno = EAGAIN, teams++;
}

double a[50][50];

__attribute__ ((noipa)) void
count (int n)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j]++;
}

int
main (void)
{
  errno = EDOM;
  count (50);
  return errno != EDOM || teams != 1 || a[49][49] != 1;
}

/* { dg-final { scan-remark " threads" } } */
