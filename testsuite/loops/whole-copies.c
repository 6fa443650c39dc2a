/* A copy of a whole grid is seen in the rows that the loops beside it use.  */
/* { dg-options "-O3 -ffp-contract=off -fchecking=2" } */
/* { dg-peepx stress loops-largest-tile=7 } */

#define CELL double
#define CELLS 900
#include "twice.h"

#define STEPS(rows, columns, next, old, ...) \
  for (int t = 0; t < steps; t++) \
    { \
      for (int i = 1; i < rows - 1; i++) \
        for (int j = 1; j < columns - 1; j++) \
          next (i, j) = 0.3 * (old (i, j - 1) + old (i + 1, j) + old (i - 1, j)); \
      __VA_ARGS__; \
    }
#define U(i, j) u[(i) * m + j]
#define V(i, j) v[(i) * m + j]

TWICE (flat, (int steps, int n, int m, CELL *u, CELL *in),
  CELL v[CELLS];
  memcpy (v, in, sizeof v);
  STEPS (n, m, V, U, memcpy (u, v, sizeof *u * m * n)))

TWICE (fixed, (int steps, CELL *u, CELL *in),
  enum { n = 21, m = 20 };
  CELL v[n * m];
  memcpy (v, in, sizeof v);
  STEPS (n, m, V, U, memcpy (u, v, sizeof v)))

#define ONE(i, j) one[i][j]
#define OTHER(i, j) other[i][j]
static CELL one[21][20], other[21][20];

TWICE (named, (int steps, CELL *out, CELL *in),
  memcpy (one, in, sizeof one), memcpy (other, out, sizeof other);
  STEPS (21, 20, OTHER, ONE, memcpy (one, other, sizeof one))
  memcpy (out, one, sizeof one);)

int
main (void)
{
  for (int steps = 0; steps < 12; steps += 5)
    {
      BOTH (flat, steps, 19, 23), BOTH (flat, steps, 0, 5);
      BOTH (flat, steps, 2, 30);
      BOTH (fixed, steps), BOTH (named, steps);
    }
  return 0;
}

/* { dg-final { scan-remark-times "time tiles" 3 } } */
/* { dg-final { same-code-with-debug } } */
