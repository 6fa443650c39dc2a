/* usage: blas-timer GCC.so PEEPX.so PEER.so SIZE...
   Prints "routine size seconds seconds seconds", with the least time of a call
   in each library.  Fails if the first two compute different results.  */

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LIBRARIES = 3, COLUMN_MAJOR = 102, NON_UNIT = 131 };

/* The letters are CBLAS's options: N and T transpose, U and L name a triangle,
   and l and r a side.  */
static const char *const cases[] = {
  "dgemm.NN",  "dgemm.NT",  "dgemm.TN",  "dgemm.TT",  "dsymm.lU",
  "dsymm.rL",  "dsyrk.LN",  "dsyrk.UT",  "dsyr2k.UN", "dsyr2k.LT",
  "dtrsm.lUN", "dtrsm.lUT", "dtrsm.lLT", "dtrsm.rLN", "dtrsm.rLT",
  "dtrmm.lUN", "dtrmm.lLT", "dtrmm.rLN", "dgemv.N",   "dgemv.T",
  "dsymv.L",   "dtrsv.LN",  "dtrsv.UT",  "dtrmv.UN",  "dtrmv.LT",
};

/* CBLAS's number for the option at POSITION in LETTERS, if there is one.  */
static int
option (const char *letters, size_t position)
{
  static const char known[] = "NTULlr";
  static const int numbers[] = { 111, 112, 121, 122, 141, 142 };
  if (position >= strlen (letters))
    return 0;
  return numbers[strchr (known, letters[position]) - known];
}

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

#define REPEAT(routine, ...)                                                   \
  if (strncmp (name, routine ".", sizeof routine) == 0)                        \
    for (int i = 0; i < calls; i++)                                            \
      f (COLUMN_MAJOR, __VA_ARGS__)

static void
run (void (*f) (), const char *name, int calls, int n, double *a, double *b,
     double *c)
{
  const char *letters = strchr (name, '.') + 1;
  int p = option (letters, 0), q = option (letters, 1), r = option (letters, 2);
  REPEAT ("dgemm", p, q, n, n, n, 1.0, a, n, b, n, 1.0, c, n);
  REPEAT ("dsymm", p, q, n, n, 1.0, a, n, b, n, 1.0, c, n);
  REPEAT ("dsyrk", p, q, n, n, 1.0, a, n, 1.0, c, n);
  REPEAT ("dsyr2k", p, q, n, n, 1.0, a, n, b, n, 1.0, c, n);
  REPEAT ("dtrsm", p, q, r, NON_UNIT, n, n, 1.0, a, n, c, n);
  REPEAT ("dtrmm", p, q, r, NON_UNIT, n, n, 1.0, a, n, c, n);
  REPEAT ("dgemv", p, n, n, 1.0, a, n, b, 1, 1.0, c, 1);
  REPEAT ("dsymv", p, n, 1.0, a, n, b, 1, 1.0, c, 1);
  REPEAT ("dtrsv", p, q, NON_UNIT, n, a, n, c, 1);
  REPEAT ("dtrmv", p, q, NON_UNIT, n, a, n, c, 1);
}

static double
checksum (const double *c, size_t cells)
{
  double sum = 0;
  for (size_t i = 0; i < cells; i++)
    sum += fabs (c[i]) * (1 + i % 7);
  return sum;
}

static void
measure (void **libraries, const char *name, int n)
{
  size_t cells = (size_t) n * n, bytes = cells * sizeof (double);
  double *a = malloc (bytes), *b = malloc (bytes), *c = malloc (bytes);
  if (!a || !b || !c)
    abort ();
  srand (1);
  /* A is near the identity, so repeated solves neither overflow nor vanish.  */
  for (size_t i = 0; i < cells; i++)
    {
      a[i] = i % (n + 1) ? 1e-3 / n * rand () / RAND_MAX : 1;
      b[i] = 1.0 * rand () / RAND_MAX;
    }
  char symbol[32];
  snprintf (symbol, sizeof symbol, "cblas_%.*s", (int) strcspn (name, "."), name);
  double work = cells * (strstr (name, "v.") ? 1.0 : n);
  double least[LIBRARIES] = { INFINITY, INFINITY, INFINITY }, sums[LIBRARIES];
  int calls = 1 + 1e6 / (work + 500);
  for (int round = 0; round < (work > 5e7 ? 3 : 15); round++)
    for (int l = 0; l < LIBRARIES; l++)
      {
        void (*f) () = dlsym (libraries[l], symbol);
        memcpy (c, b, bytes);
        double start = now ();
        run (f, name, calls, n, a, b, c);
        least[l] = fmin (least[l], (now () - start) / calls);
        sums[l] = checksum (c, cells);
      }
  if (!(fabs (sums[1] - sums[0]) <= 1e-9 * sums[0]))
    {
      fprintf (stderr, "%s at n = %d computes %.17g, plain GCC %.17g\n", name,
               n, sums[1], sums[0]);
      exit (1);
    }
  printf ("%s %d %g %g %g\n", name, n, least[0], least[1], least[2]);
  free (a), free (b), free (c);
}

int
main (int argc, char **argv)
{
  void *libraries[LIBRARIES];
  for (int l = 0; l < LIBRARIES; l++)
    if (!(libraries[l] = dlopen (argv[1 + l], RTLD_LAZY)))
      return fprintf (stderr, "%s\n", dlerror ()), 1;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    for (int size = 1 + LIBRARIES; size < argc; size++)
      measure (libraries, cases[i], atoi (argv[size]));
}
