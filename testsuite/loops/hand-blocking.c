/* Blocks and unrolled copies are merged where each cell keeps its order, and only there.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "../loops-schedule/compare.h"

#define BLOCKS(v, size, end) for (int v = 0; v < (end); v += size)
#define BLOCK(v, start, size, end) FOR (v, start, start + size < (end) ? start + size : (end))

NEST (clamped, MATRICES (l, m, m);
  BLOCKS (kk, 8, l) BLOCKS (jj, 8, m) FOR (i, 0, n) BLOCK (k, kk, 8, l) BLOCK (j, jj, 8, m)
    c[i][j] += a[i][k] * b[k][j];)

NEST (unrolled, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (k, 0, l) for (int j = 0; j + 1 < m; j += 2)
    {
      c[i][j] += a[i][k] * b[k][j];
      c[i][j + 1] += a[i][k] * b[k][j + 1];
    })

/* Without the blocks, the terms of a cell would come in another order.  */
NEST (terms_in_blocks, MATRICES (l, m, m);
  BLOCKS (kk, 8, l) FOR (p, 0, m) FOR (i, 0, n) BLOCK (k, kk, 8, l)
    c[i][0] += a[i][k] * b[k][p];)

int
main (void)
{
  COMPARE (clamped), COMPARE (unrolled), COMPARE (terms_in_blocks);
}

/* { dg-final { scan-remark-times "register tiles.*merged blocks" 2 } } */
