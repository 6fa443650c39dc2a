/* Times one kernel and prints "seconds checksum".  The kernel is compiled
   apart, so it knows neither its sizes nor that its three arrays are
   distinct.  */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void kernel (int n, TYPE *a, TYPE *b, TYPE *c);

static TYPE *
filled (unsigned seed)
{
  TYPE *cells = malloc (ELEMENTS * sizeof *cells);
  if (!cells)
    abort ();
  for (long i = 0; i < ELEMENTS; i++)
    {
      seed = seed * 1664525u + 1013904223u;
      cells[i] = (TYPE) 0.5 ? (seed >> 8) / 16777216.0 / N : 1 + (seed >> 26);
    }
  return cells;
}

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int
main (void)
{
  TYPE *a = filled (1), *b = filled (2), *c = filled (3);
  double start = now ();
  for (long call = 0; call < CALLS; call++)
    kernel (N, a, b, c);
  double seconds = now () - start, sum = 0;
  for (long i = 0; i < ELEMENTS; i++)
    sum += (1 + i % 97) * ((double) a[i] + 2.0 * b[i] + 3.0 * c[i]);
  printf ("%.6f %.17g\n", seconds, sum);
}
