/* The child of a fork does not wait for its parent's threads, even if it is the
   first to run a nest.  */
/* { dg-each-options "-O3" "-O3 -fopenmp" } */
/* { dg-options "-lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#include <sys/wait.h>
#include <unistd.h>

void omp_set_num_threads (int);

int a[50][50];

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
  omp_set_num_threads (3);
#ifdef _OPENMP
#pragma omp parallel for
  for (int i = 0; i < 50; i++)
    a[i][i]++;
#else
  count (50);
#endif
  if (fork () == 0)
    {
      alarm (20);
      count (50);
      _exit (a[49][49] != 2);
    }
  int status;
  return wait (&status) < 0 || status != 0;
}

/* { dg-final { scan-remark " threads" } } */
