/* Stencils whose two buffers change places get time tiles, whether those are
   objects of their own, halves of one, or overlap.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress loops-largest-tile=7 } */

#define CELL double
#define CELLS 2000
#include "twice.h"

#define SWEEPS \
  for (int t = 0; t < steps; t++) \
    { \
      for (int i = 1; i < n - 1; i++) \
        for (int j = 1; j < n - 1; j++) \
          v[i * n + j] = 0.3 * (u[i * n + j - 1] + u[(i + 1) * n + j] \
                                + u[(i - 1) * n + j]); \
      CELL *old = u; \
      u = v, v = old; \
    }

TWICE (within, (int steps, int n, int first, int second, CELL *all, CELL *unused),
  CELL *u = all + first, *v = all + second;
  SWEEPS
  u[0] = steps;)

TWICE (apart, (int steps, int n, CELL *out, CELL *in),
  CELL one[400], other[400], *u = one, *v = other;
  memcpy (one, in, sizeof one), memcpy (other, in + 400, sizeof other);
  SWEEPS
  memcpy (out, one, sizeof one), memcpy (out + 400, other, sizeof other);)

TWICE (by_parity, (int steps, int n, CELL u[2][n], CELL *unused),
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      u[(t + 1) % 2][i] = 0.4 * (u[t % 2][i - 1] + u[t % 2][i + 1]);)

int
main (void)
{
  static const int seconds[] = { 0, 400, 500, 519, 899, 900, 1300 };
  for (int steps = 0; steps < 12; steps += 3)
    {
      for (int at = 0; at < 7; at++)
        BOTH (within, steps, 20, 500, seconds[at]);
      BOTH (apart, steps, 20), BOTH (by_parity, steps, 90);
    }
  return 0;
}

/* { dg-final { scan-remark-times "time tiles" 3 } } */
