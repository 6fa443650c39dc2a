/* A sum over several loops stays in registers through all of them.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (channels,
  T (*in)[m + l] = (void *) pa, (*weights)[3][l] = (void *) pb, (*out)[m] = (void *) pc;
  FOR (o, 0, n) FOR (x, 0, m) FOR (c, 0, 3) FOR (d, 0, l)
    out[o][x] += in[c][x + d] * weights[o][c][d];)

NEST (contraction,
  T (*a)[l][m] = (void *) pa, (*b)[l][n] = (void *) pb, (*c)[n] = (void *) pc;
  FOR (i, 0, n) FOR (j, 0, n) FOR (k, 0, l) FOR (p, 1, m)
    c[i][j] += a[i][k][p] * b[p][k][j];)

int
main (void)
{
  COMPARE (channels), COMPARE (contraction);
  /* The inner loop alone is longer than the panel.  */
  COMPARE_AT (channels, 7, 17, 600), COMPARE_AT (contraction, 7, 600, 2);
}

/* { dg-final { scan-remark-times "register tiles of \[0-9x\]*, packing" 2 } } */
