/* A library with one nest, and with -DPROGRAM a program that reaches it a known
   number of times, from threads and from a child that is killed.  */

#ifndef PROGRAM
void
product (int n, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
#else
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

void product (int n, const float *a, const float *b, float *c);

static float a[100 * 100], b[100 * 100], c[100 * 100];

static void *
small_calls (void *unused)
{
  float cell = 0;
  for (int i = 0; i < 25000; i++)
    product (1, a, b, &cell);
  return unused;
}

int
main (void)
{
  if (fork () == 0)
    {
      product (100, a, c, c);
      raise (SIGKILL);
    }
  wait (0);
  errno = EDOM;
  for (int i = 0; i < 3; i++)
    product (100, a, b, c);
  if (errno != EDOM)
    return 1;
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], 0, small_calls, 0);
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], 0);
}
#endif
