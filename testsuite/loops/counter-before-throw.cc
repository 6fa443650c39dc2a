/* A counter in memory has its first value when a handler looks at it.  */
/* { dg-options "-O3 -fnon-call-exceptions" } */
/* { dg-require-hosted "" } */

#include <signal.h>
#include <stdlib.h>

int counter = 7;
unsigned total;

__attribute__ ((noipa)) void
nest (int n, const float *limit)
{
  counter = 0;
  const int m = *limit;
  for (; counter < n; counter++)
    for (int j = 0; j < m; j++)
      total = total * 3 + j;
}

int
main ()
{
  struct sigaction action = {};
  action.sa_handler = [] (int) { throw 1; };
  action.sa_flags = SA_NODEFER;
  sigaction (SIGSEGV, &action, nullptr);
  try
    {
      nest (4, nullptr);
    }
  catch (int)
    {
    }
  if (counter != 0)
    abort ();
  return 0;
}
