/* Rows that are objects of their own may lie evenly spaced too.  The new code
   is given only the first, yet it reads and writes them all.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

enum { N = 32 };
unsigned weights[N][N];

#define ADD_TO_ROWS(n) \
  for (int i = 0; i < 3; i++) \
    for (int j = 0; j < n; j++) \
      for (int k = 0; k < n; k++) \
        rows[i][j] += weights[k][j];

TWICE (written, (int n, unsigned *result),
  unsigned x[N] = { 1 }, y[N] = { 2 }, z[N] = { 3 };
  unsigned *rows[] = { x, y, z };
  z[5] = 7;
  ADD_TO_ROWS (n)
  *result = z[5];)

TWICE (allocated, (int n, unsigned *result),
  unsigned *x = calloc (n, sizeof *x), *y = calloc (n, sizeof *y);
  unsigned *z = calloc (n, sizeof *z);
  unsigned *rows[] = { x, y, z };
  z[5] = 7;
  ADD_TO_ROWS (n)
  *result = z[5];
  free (x), free (y), free (z);)

int
main (void)
{
  for (int k = 0; k < N; k++)
    weights[k][5] = next ();
  unsigned got, want;
  written (N, &got), written_ref (N, &want);
  if (got != want)
    abort ();
  allocated (N, &got), allocated_ref (N, &want);
  if (got != want)
    abort ();
  return 0;
}

/* { dg-final { scan-remark-times "optimized: peepx: loops" 2 } } */
