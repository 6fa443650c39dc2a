/* A sum over several loops stays in registers from its start to its last use, borders included.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (channels_first,
  T (*in)[m + l] = (void *) pa, (*weights)[3][l] = (void *) pb, (*out)[m] = (void *) pc;
  FOR (o, 0, n) FOR (x, 0, m) FOR (c, 0, 3) FOR (d, 0, l)
    out[o][x] += in[c][x + d] * weights[o][c][d];)

NEST (padded_channels_last,
  T (*in)[l] = (void *) pa, (*weights)[3][l] = (void *) pb, (*out)[n] = (void *) pc;
  FOR (x, 0, m / 2 + 2) FOR (o, 0, n)
    {
      T sum = pb[o];
      FOR (d, 0, 3) FOR (c, 0, l)
        if (2 * x + d >= 1 && 2 * x + d - 1 < m)
          sum += in[2 * x + d - 1][c] * weights[o][d][c];
      out[x][o] = sum > (T) 0.01 ? sum : 0;
    })

NEST (reused_work_array,
  MATRICES (l, l, m);
  T *sums = pc + n * m;
  for (int i = 0; i + 4 <= n; i += 4) FOR (j, 0, m)
    {
      FOR (q, 0, 4) sums[q] = 0;
      FOR (k, 0, l) FOR (q, 0, 4) sums[q] += a[i + q][k] * b[j][k];
      FOR (q, 0, 4) c[i + q][j] = sums[q];
    })

int
main (void)
{
  COMPARE (channels_first), COMPARE (padded_channels_last), COMPARE (reused_work_array);
  /* The window is longer than any panel.  */
  COMPARE_AT (padded_channels_last, 2, 2, 6000);
}

/* { dg-final { scan-remark-times "rescheduled: register tiles of" 3 } } */
