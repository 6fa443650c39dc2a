/* Builds a nest with and without the plugin, and compares every bit of the
   results and the exceptions raised, for each length of a row up to 35.  Each
   array ends at a page that cannot be touched.  */

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FOR(v, low, high) for (int v = (low); v < (high); v++)
#define ARGUMENTS \
  (int n, int m, double (*d)[m], double (*e)[m], float (*f)[m], \
   float (*g)[m], int (*p)[m], long long (*q)[m])
#define NEST(name, ...) \
  __attribute__ ((noipa)) void name ARGUMENTS { __VA_ARGS__ } \
  __attribute__ ((noipa, peepx_off, optimize ("O0"))) \
  void name##_plain ARGUMENTS { __VA_ARGS__ }
#define HARNESS __attribute__ ((noipa, peepx_off, optimize ("O0"))) static

typedef void nest ARGUMENTS;

enum { ROOM = 1 << 16, ARRAYS = 6 };
static const int cell_bytes[ARRAYS] = { 8, 8, 4, 4, 4, 8 };

/* The end of ROOM bytes that are followed by as many inaccessible ones.  */
HARNESS char *
new_fence (void)
{
  char *all = mmap (0, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect (all + ROOM, ROOM, PROT_NONE);
  return all + ROOM;
}

/* Runs ONE on arrays before FENCES, and returns its exceptions.  The last
   MISSING cells of e and g lie beyond their fences, and there d, f and p are 0,
   as they are in some other cells.  */
HARNESS int
run (nest *one, char **fences, int n, int m, int missing)
{
  int cells = n * m, present = cells - missing;
  double *d = (double *) fences[0] - cells, *e = (double *) fences[1] - present;
  float *f = (float *) fences[2] - cells, *g = (float *) fences[3] - present;
  int *p = (int *) fences[4] - cells;
  long long *q = (long long *) fences[5] - cells;
  unsigned seed = n + 31 * m;
  FOR (i, 0, cells)
    {
      int some = (seed = seed * 1664525 + 1013904223) >> 12;
      int is_zero = i >= present || (i / m % 3 && some % 3 == 0);
      d[i] = is_zero ? 0 : (1 + some % 1009) / 97.;
      f[i] = is_zero ? 0 : (1 + some % 997) / 89.;
      p[i] = is_zero ? 0 : some % 2 ? some * 1021 + 1 : -1 - some;
      q[i] = some % 5 ? (some - 500000LL) * 987654321 : 0;
      if (i < present)
        e[i] = (some % 991 - 400) / 83., g[i] = (some % 983 - 400) / 79.;
    }
  feclearexcept (FE_ALL_EXCEPT);
  one (n, m, (void *) d, (void *) e, (void *) f, (void *) g, (void *) p, (void *) q);
  return fetestexcept (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

HARNESS void
compare (nest *ours, nest *plain, const char *name, int most_missing)
{
  static char *got[ARRAYS], *want[ARRAYS];
#ifdef __AVX__
  if (!__builtin_cpu_supports ("avx2"))
    return;
#endif
  FOR (a, 0, ARRAYS)
    if (!got[a])
      got[a] = new_fence (), want[a] = new_fence ();
  for (int n = 1; n < 20; n += n)
    FOR (m, 1, 36)
      FOR (missing, 0, (m < most_missing ? m : most_missing) + 1)
        {
          int differs = run (ours, got, n, m, missing) != run (plain, want, n, m, missing);
          FOR (a, 0, ARRAYS)
            {
              int bytes = (n * m + 16) * cell_bytes[a];
              differs |= !!memcmp (got[a] - bytes, want[a] - bytes, bytes) << (a + 1);
            }
          if (differs)
            {
              printf ("%s differs (%#x) at %d, %d, %d\n", name, differs, n, m, missing);
              exit (1);
            }
        }
}

#define COMPARE(name) compare (name, name##_plain, #name, 0)
/* For a nest that touches e and g only where d, f or p is not 0.  */
#define COMPARE_GUARDED(name) compare (name, name##_plain, #name, 7)
