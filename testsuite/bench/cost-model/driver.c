/* Runs one nest as GCC compiles it and as peepx does, at each of SHAPES.  With
   IS_TIMED it prints the least seconds of each; otherwise it calls `mark'
   around each run, for a trace of its instructions.  */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void function (int, int, int, const T *, const T *, S *);
function plain, ours;

static const struct shape
{
  int m, n, k;
  /* Of the largest array, and of the loops.  */
  long cells, iterations;
} shapes[] = { SHAPES };

__attribute__ ((noipa)) void
mark (void)
{
}

/* Reals are small, so that repeated updates stay finite.  */
#define FILL(TYPE, ARRAY, COUNT, SEED)                                         \
  for (long i = 0; i < (COUNT); i++)                                           \
  (ARRAY)[i] = (TYPE) 0.5 ? (1 + (i * (SEED) >> 3) % 61) * (TYPE) 1e-6        \
                          : (TYPE) ((i * (SEED) >> 3) % 61)

static double
now (void)
{
#if IS_TIMED
  struct timespec time;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
#else
  mark ();
  return 0;
#endif
}

static double
checksum (const S *c, long cells)
{
  double sum = 0;
  for (long i = 0; i < cells; i++)
    sum += (c[i] < 0 ? -1.0 * c[i] : c[i]) * (1 + i % 7);
  return sum;
}

static void
compare (struct shape s)
{
  T *a = malloc (s.cells * sizeof *a), *b = malloc (s.cells * sizeof *b);
  S *c = malloc (s.cells * sizeof *c);
  FILL (T, a, s.cells, 29);
  FILL (T, b, s.cells, 43);
  const long calls = IS_TIMED ? 1 + 4e5 / (s.iterations + 30) : 1;
  const int rounds = !IS_TIMED ? 1 : s.iterations > 3e6 ? ROUNDS : 3 * ROUNDS;
  double least[2] = { 1e9, 1e9 }, sums[2];
  for (int round = 0; round < 2 * rounds; round++)
    {
      function *volatile run = round % 2 ? ours : plain;
      if (round < 2)
        FILL (S, c, s.cells, 53);
      const double start = now ();
      for (long call = 0; call < calls; call++)
        run (s.m, s.n, s.k, a, b, c);
      const double taken = (now () - start) / calls;
      if (taken < least[round % 2])
        least[round % 2] = taken;
      if (round < 2)
        sums[round] = checksum (c, s.cells);
    }
  if (!(sums[0] <= sums[1] * 1.0001 && sums[1] <= sums[0] * 1.0001))
    {
      printf ("wrong result at %d %d %d\n", s.m, s.n, s.k);
      exit (1);
    }
  if (IS_TIMED)
    printf ("%g %g\n", least[0], least[1]);
  free (a);
  free (b);
  free (c);
}

int
main (void)
{
  for (unsigned i = 0; i < sizeof shapes / sizeof *shapes; i++)
    compare (shapes[i]);
  return 0;
}
