/* Under a test of data, the idle lanes of a strip touch no cell and raise no
   exception, with instructions that mask and without them.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-each-options "-mavx2" "-mavx" "-msse2 -mfpmath=sse" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress loops-least-gain=0 } */

#include <math.h>
#include "fenced.h"

#define WITH_TOTAL(name, columns, ...) \
  NEST (name, float s = 0; FOR (i, 0, n) columns { __VA_ARGS__ } f[0][0] = s;)

WITH_TOTAL (one_guard, FOR (j, 0, m),
  if (d[i][j] != 0)
    {
      e[i][j] = (e[i][j] + 1) / (d[i][j] * 2);
      g[i][j] *= sqrt (d[i][j] - 0.001);
    }
  s += f[i][j] / 3;)

WITH_TOTAL (backwards, for (int j = m - 1; j >= 0; j--),
  if (p[i][j])
    g[i][j] = g[i][j] / f[i][j] / f[i][j];
  s += f[i][j] / 3;)

/* Idle lanes would turn zero into a NaN.  */
WITH_TOTAL (infinite, FOR (j, 0, m),
  if (f[i][j] != 0)
    g[i][j] = (g[i][j] * g[i][j] + 1) / f[i][j] * INFINITY;
  s += f[i][j] / 3;)

/* The two tests look alike, but the first store changes the second.  */
WITH_TOTAL (changed_guard, FOR (j, 0, m),
  if (f[i][j] > 2)
    f[i][j] = f[i][j] / 3;
  if (f[i][j] > 2)
    g[i][j] /= f[i][j];
  s += f[i][j] / 3;)

int
main (void)
{
  COMPARE_GUARDED (one_guard);
  COMPARE_GUARDED (backwards);
  COMPARE_GUARDED (infinite);
  COMPARE_GUARDED (changed_guard);
}

/* { dg-final { scan-remark-times "rescheduled: lanes of" 4 } } */
