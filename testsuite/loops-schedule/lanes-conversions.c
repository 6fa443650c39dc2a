/* Lanes convert between float, double and integers in vectors, and round
   wherever the source does.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-each-options "-mavx2" "-mavx" "-msse2 -mfpmath=sse" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress loops-least-gain=0 } */

#include <math.h>
#include "fenced.h"

/* The total of reals leaves lanes as the only way to use vectors.  */
#define WITH_TOTAL(name, ...) \
  NEST (name, double s = 0; FOR (i, 0, n) FOR (j, 0, m) { __VA_ARGS__ } d[0][0] = s;)

WITH_TOTAL (there_and_back,
  float r = d[i][j] / (3 + f[i][j]);
  e[i][j] = r;
  s += r;)

WITH_TOTAL (through_memory,
  if (f[i][j] != 0)
    {
      g[i][j] = d[i][j] / f[i][j];
      e[i][j] += g[i][j] / d[i][j];
    }
  s += d[i][j] / 3;)

WITH_TOTAL (integers,
  int whole = d[i][j] * 1000 / 7;
  e[i][j] = p[i][j] / 3. + (float) p[i][j] + (unsigned) p[i][j];
  g[i][j] = (int) q[i][j] / 7.f + whole;
  q[i][j] = (int) (f[i][j] * 100);
  s += whole / 3.;)

WITH_TOTAL (choices,
  double r = d[i][j] / 3;
  e[i][j] = (float) r < f[i][j] ? 1.5 : -2;
  g[i][j] = r > 2 ? 1.f : 3.f;
  s += r / 7;)

int
main (void)
{
  COMPARE (there_and_back);
  COMPARE_GUARDED (through_memory);
  COMPARE (integers);
  COMPARE (choices);
}

/* { dg-final { scan-remark-times "rescheduled: lanes of" 4 } } */
