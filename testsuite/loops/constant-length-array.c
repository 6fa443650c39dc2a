/* A local array whose length is a const variable does not keep its nest from being tiled.  */
/* { dg-options "-O3 -g -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T float
#include "../loops-schedule/compare.h"

NEST (blocked, MATRICES (l, l, m);
  const int block = 8;
  for (int i = 0; i + block <= n; i += block) FOR (j, 0, m)
    {
      T sums[block];
      FOR (q, 0, block) sums[q] = 0;
      FOR (k, 0, l) FOR (q, 0, block) sums[q] += a[i + q][k] * b[j][k];
      FOR (q, 0, block) c[i + q][j] = sums[q];
    })

int
main (void)
{
  COMPARE (blocked);
}

/* { dg-final { scan-remark-not "stack_save|alloca" } } */
/* { dg-final { scan-remark "register tiles" } } */
