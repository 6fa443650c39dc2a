/* A nest that needs almost no stack still runs on a small one, and in two
   threads at once: packed copies and expanded scalars are neither large
   locals nor shared statics.  */
/* { dg-each-options "-O3 -pthread" "-O3 -pthread -fstack-clash-protection" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <limits.h>
#include <pthread.h>
#include "twice.h"

TWICE (product, (int n, int m, const unsigned *a, const unsigned *b, unsigned *c),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      {
        unsigned long long sum = 0;
        for (int k = 0; k < n; k++)
          sum += (unsigned long long) a[i * n + k] * b[k * m + j];
        c[i * m + j] = sum >> 16;
      })

enum { N = 200, WIDE = 40000, S = 4 * WIDE };
static struct job { unsigned a[S], b[S], got[2][S], want[2][S]; } jobs[2];
static pthread_barrier_t start;

static void *
work (void *arg)
{
  struct job *j = arg;
  pthread_barrier_wait (&start);
  for (int round = 0; round < 3; round++)
    product (N, N, j->a, j->b, j->got[0]);
  product (4, WIDE, j->a, j->b, j->got[1]);
  return 0;
}

int
main (void)
{
  pthread_t threads[2];
  pthread_attr_t attr;
  size_t stack = PTHREAD_STACK_MIN > 65536 ? PTHREAD_STACK_MIN : 65536;
  if (pthread_attr_init (&attr) || pthread_attr_setstacksize (&attr, stack)
      || pthread_attr_setguardsize (&attr, 8 << 20)
      || pthread_barrier_init (&start, 0, 2))
    abort ();
  for (struct job *j = jobs; j < jobs + 2; j++)
    {
      for (int i = 0; i < S; i++)
        j->a[i] = next (), j->b[i] = next ();
      product_ref (N, N, j->a, j->b, j->want[0]);
      product_ref (4, WIDE, j->a, j->b, j->want[1]);
      if (pthread_create (&threads[j - jobs], &attr, work, j))
        abort ();
    }
  for (int t = 0; t < 2; t++)
    if (pthread_join (threads[t], 0)
        || memcmp (jobs[t].got, jobs[t].want, sizeof jobs[t].got))
      abort ();
  return 0;
}

/* { dg-final { fired loops } } */
