/* Tiles of whole sums touch just the cells of the source, and leave its last values.  */
/* { dg-options "-O3 -ffp-contract=off -lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress parallel } */

#define T int
#define CELLS 8000
#include "../loops-schedule/compare.h"

/* The batch ends at n - n % 4.  */
NEST (whole_blocks,
  T (*a)[m][l] = (void *) pa, (*b)[l][m] = (void *) pb, (*c)[m][m] = (void *) pc;
  for (int zz = 0; zz + 4 <= n; zz += 4) FOR (z, zz, zz + 4)
    FOR (i, 0, m) FOR (j, 0, m) FOR (k, 0, l)
      c[z][i][j] += a[z][i][k] * b[z][k][j];)

/* So do the rows, which threads share.  */
NEST (whole_rows, MATRICES (l, m, m);
  for (int ii = 0; ii + 4 <= n; ii += 4) FOR (j, 0, m) FOR (i, ii, ii + 4) FOR (k, 0, l)
    c[i][j] += a[i][k] * b[k][j];)

T sums[64];

/* Which row leaves its sum in an element depends on the order of rows and lanes.  */
NEST (sliding_work_array,
  T (*a)[n][l] = (void *) pa, (*b)[m] = (void *) pb, (*c)[n][m] = (void *) pc;
  FOR (z, 0, 3) FOR (y, 0, n)
    {
      FOR (o, 0, m) sums[y + o] = 0;
      FOR (k, 0, l) FOR (o, 0, m) sums[y + o] += a[z][y][k] * b[k][o];
      FOR (o, 0, m) c[z][y][o] = sums[y + o];
    }
  memcpy (pa, sums, sizeof sums);)

/* Only one of the statements tells the block by its subscripts.  */
NEST (one_block_watched, MATRICES (32, m, m);
  T (*seen)[m] = (void *) (pc + n * m), (*other)[m] = (void *) (pc + 2 * n * m);
  FOR (kk, 1, l) FOR (i, 0, n) FOR (k, 0, 8) FOR (j, 0, m)
    {
      c[i][j] += a[i][8 * kk + k] * b[8 * kk + k][j];
      other[i][j] ^= b[8 * kk + k][j];
      if (kk == 1)
        seen[i][j] += c[i][j];
    })

NEST (wide_bit_field,
  short (*a)[l] = (void *) pa, (*b)[l] = (void *) pb;
  a[0][0] = b[0][0] = 30000;
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    {
      int product = a[i][k] * b[j][k];
      struct { int bits : 18; } term = { product };
      pc[i * m + j] += term.bits;
    })

int
main (void)
{
  FOR (n, 0, 9)
    COMPARE_AT (whole_blocks, n, 19, 5), COMPARE_AT (whole_rows, n, 19, 5);
  COMPARE_AT (wide_bit_field, 19, 37, 5);
  COMPARE_AT (sliding_work_array, 19, 37, 5);
  COMPARE_AT (one_block_watched, 19, 37, 4);
}

/* { dg-final { scan-remark "register tiles.*threads.*merged blocks" } } */
