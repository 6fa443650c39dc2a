#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double started, ended;

static double
processor_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

double
next_random (void)
{
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) / 16777216.0;
}

void
start_work (void)
{
  started = processor_seconds ();
}

void
end_work (void)
{
  ended = processor_seconds ();
}

/* Stands for the functions that are `absent'.  */
void
never_called (void)
{
  abort ();
}

/* The last line of the standard error.  */
__attribute__ ((destructor)) static void
print_time (void)
{
  fprintf (stderr, "\n%f\n", (ended ? ended : processor_seconds ()) - started);
}
