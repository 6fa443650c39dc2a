/* Each nest walks down columns but has a dependence that runs forward in one
   loop and backward in another, so plain interchange, tiling or jamming is wrong.  */
/* { dg-each-options "-O3" "-O3 -funroll-loops" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (flow, (int n, unsigned (*a)[n]),
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++)
      a[i][j] = a[i + 1][j - 1] * 3 + 1;)

TWICE (anti, (int n, unsigned (*a)[n]),
  for (int j = 0; j < n - 1; j++)
    for (int i = 1; i < n; i++)
      a[i][j] += a[i - 1][j + 1] * 5;)

/* The only conflict is between two runs of the same store.  */
TWICE (output, (int n, unsigned (*a)[n]),
  for (int j = 0; j < n / 2; j++)
    for (int i = 0; i < n / 2; i++)
      a[i + j][3] = i * 1000 + j;)

/* The direction is known only at run time.  */
TWICE (offset, (int d, int n, unsigned (*a)[n]),
  for (int j = 1; j < n; j++)
    for (int i = 40; i < n - 40; i++)
      a[i][j] += a[i + d][j - 1] * 7;)

/* The outer loop carries the dependence in all its iterations but one.  */
TWICE (planes, (int p, int n, unsigned (*a)[n][n]),
  for (int t = 0; t < p; t++)
    for (int j = 1; j < n; j++)
      for (int i = 0; i < n - 1; i++)
        a[p - 1][i][j] += a[t][i + 1][j - 1] * 9;)

enum { N = 257, S = 3 * N * N };
static unsigned got[S], want[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f, ...) \
  (f (__VA_ARGS__, (void *) got), f##_ref (__VA_ARGS__, (void *) want), same ())

int
main (void)
{
  for (int i = 0; i < S; i++)
    got[i] = want[i] = next ();
  BOTH (anti, N);
  BOTH (output, N);
  for (int d = -39; d < 40; d += 13)
    BOTH (offset, d, N);
  BOTH (planes, 3, N);
  BOTH (flow, N);
  return 0;
}

/* { dg-final { fired loops } } */
