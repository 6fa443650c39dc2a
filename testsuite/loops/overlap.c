/* A matrix product keeps its meaning when the result overlaps an operand,
   whether wholly, shifted, or in one cell only.  */
/* { dg-each-options "-O3" "-O3 -fno-strict-aliasing -g" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (product, (int n, unsigned *c, const unsigned *a, const unsigned *b),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        unsigned sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      })

enum { N = 131, S = N * N, C = 2 * S, APART = 4 * S };
static unsigned got[5 * S], want[5 * S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }

int
main (void)
{
  static const int at[][2] = {
    { 0, APART }, { 0, 0 }, { C - S, C + S },           /* Harmless.  */
    { C, APART }, { 0, C }, { 0, C + 1 }, { C - N, APART },
    { 0, C - S + 1 }, { 0, C + S - 1 }, { C + S - 1, 0 } /* One cell shared.  */
  };
  for (unsigned t = 0; t < sizeof at / sizeof *at; t++)
    {
      for (int i = 0; i < 5 * S; i++)
        got[i] = want[i] = next ();
      product (N, got + C, got + at[t][0], got + at[t][1]);
      product_ref (N, want + C, want + at[t][0], want + at[t][1]);
      same ();
    }
  return 0;
}

/* { dg-final { fired loops } } */
