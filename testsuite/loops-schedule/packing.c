/* Operands are packed by transposing them, by row where they take arithmetic,
   and in narrower vectors than the sums; a long formula takes no longer.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "compare.h"

NEST (transposed, MATRICES (l, l, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l) c[i][j] += 3 * a[i][k] * (b[j][k] - 1);)

NEST (wide, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      double sum = 0;
      FOR (k, 0, l) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    })

NEST (solved, MATRICES (n, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      FOR (k, 0, i) b[i][j] -= 2 * a[i][k] * b[k][j];
      b[i][j] /= 3;
    })

#define MIX x ^= x << 13, x ^= x >> 17, x ^= x << 5,
NEST (hashed,
  unsigned (*a)[l] = (void *) pa, (*b)[m] = (void *) pb, (*c)[m] = (void *) pc, x;
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    x = b[k][j], MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX
    c[i][j] = (c[i][j] + a[i][k] * x) & 0xffffff;)

int
main (void)
{
  COMPARE (transposed), COMPARE (wide), COMPARE (solved), COMPARE (hashed);
  COMPARE_AT (transposed, 13, 53, 263), COMPARE_AT (solved, 140, 53, 1);
}

/* { dg-final { scan-remark-times "rescheduled: register tiles" 4 } } */
/* { dg-final { scan-remark-times ", packing" 4 on i386 aarch64 } } */
/* { dg-final { scan-assembler {\ti?div[lq]\t} on i386 } } */
