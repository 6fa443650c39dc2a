/* A nest may call a const function, and a pure one that reads nothing which the
   nest writes.  Neither gets arguments that the source does not give it.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 1700
#include "twice.h"

static int weights[8] = { 3, 1, 4, 1, 5, 9, 2, 6 };

__attribute__ ((const, noipa)) static CELL
declared (CELL x, int positive)
{
  if (positive <= 0)
    abort ();
  return x / positive;
}

__attribute__ ((noinline)) static CELL
reads_integers (int i)
{
  return weights[i % 8];
}

__attribute__ ((noinline, noclone)) static CELL
reads_cells (const CELL *row, int j)
{
  return row[j];
}

TWICE (product, (int n, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * declared (a[k * n + j], n - j);)

TWICE (guarded, (int n, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i * n + j] > 100)
        c[i * n + j] += declared (1, a[i * n + j] - 99);)

TWICE (independent, (int n, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] += a[i * n + j] * reads_integers (i);)

TWICE (dependent, (int n, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] += reads_cells (c, j * n + i);)

int
main (void)
{
  for (int n = 0; n <= 40; n += n < 2 ? 1 : 19)
    {
      weights[n % 8]++;
      BOTH (product, n), BOTH (guarded, n);
      BOTH (independent, n), BOTH (dependent, n);
    }
  return 0;
}

/* { dg-final { scan-remark-times "nest rescheduled" 3 } } */
/* { dg-final { scan-remark-times "may read what the nest writes" 1 } } */
/* { dg-final { same-code-with-debug } } */
