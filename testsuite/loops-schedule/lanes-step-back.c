/* The last strip of a row repeats some iterations.  Those add nothing to a
   total, and a loop that updates cells in place repeats none.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-each-options "-mavx2" "-mavx" "-msse2 -mfpmath=sse" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress loops-least-gain=0 } */

#include <math.h>
#include "fenced.h"

#define OVER_CELLS(name, ...) \
  NEST (name, float s = 0, worst = 0; int count = 0; \
    FOR (i, 0, n) FOR (j, 0, m) { __VA_ARGS__ } \
    d[0][0] = s + worst + count;)

OVER_CELLS (shared_cells,
  float r = g[i][j] = 1 / (2 + f[i][j]) / 3;
  s = s / 2 + r;
  if (r > worst)
    worst = r;)

OVER_CELLS (in_place, s += g[i][j] = g[i][j] / (2 + f[i][j]) / 3;)

OVER_CELLS (in_place_if,
  if (f[i][j] > 3)
    g[i][j] = 1 / f[i][j];
  g[i][j] /= 3;
  s += f[i][j] / 7;)

OVER_CELLS (parts,
  g[i][j] = 1 / (2 + f[i][j]) / 3;
  count += p[i][j] & 15;
  s += g[i][j];)

OVER_CELLS (starts_afresh,
  g[i][j] = f[i][j];
  FOR (k, 0, n) g[i][j] = 1 / (2 + g[i][j] * (k + 1));
  s += g[i][j];)

/* With one array for both, the nest has a version that works in place.  */
NEST (aliased, float s = 0; float (*to)[m] = n & 2 ? f : g;
  FOR (i, 0, n) FOR (j, 0, m) s += to[i][j] = 1 / (2 + f[i][j]) / 3;
  d[0][0] = s;)

int
main (void)
{
  COMPARE (shared_cells);
  COMPARE (in_place);
  COMPARE (in_place_if);
  COMPARE (parts);
  COMPARE (starts_afresh);
  COMPARE (aliased);
}

/* { dg-final { scan-remark-times "rescheduled: \[^;\]*lanes of" 6 } } */
