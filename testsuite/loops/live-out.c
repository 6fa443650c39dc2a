/* Counters and scalars read after a nest hold what the last iteration in
   source order left, or their old values where a loop never ran.  */
/* { dg-each-options "-O3" "-O3 -g" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (product, (int n, int m, int l, const unsigned *a, unsigned *restrict out),
  int i = -1, j = -2, k = -3;
  unsigned sum = 77, term = 88;
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++)
      {
        sum = i;
        for (k = 0; k < l; k++)
          sum += term = a[i * l + k] * a[k * m + j];
        out[8 + i * m + j] = sum;
      }
  out[0] = i, out[1] = j, out[2] = k, out[3] = sum, out[4] = term;)

TWICE (last_hit, (int n, int m, int l, const unsigned *a, unsigned *restrict out),
  int hit = -1, best = -1;
  unsigned top = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      {
        if ((a[i * m + j] & 511) == (unsigned) l)
          hit = i * m + j;
        if ((a[i * m + j] & 1023) > top)
          top = a[i * m + j] & 1023, best = i * m + j;
      }
  out[0] = hit, out[1] = best;)

/* It looks like a reduction, but the partial sums are seen.  */
TWICE (running, (int n, int m, int l, const unsigned *a, unsigned *restrict out),
  unsigned sum = l;
  for (int j = 0; j < m; j++)
    {
      unsigned before = sum;
      for (int i = 0; i < n; i++)
        sum += a[i * m + j], out[8 + i * m + j] = before;
    }
  out[0] = sum;)

enum { N = 150, S = N * N };
static unsigned got[S + 8], want[S + 8], a[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f, s) \
  (f (s[0], s[1], s[2], a, got), f##_ref (s[0], s[1], s[2], a, want), same ())

int
main (void)
{
  static const int sizes[][3] = { { N, N, N }, { 129, 131, 127 }, { N, N, 0 },
    { N, 0, N }, { 0, N, N }, { N, -5, N }, { N, N, -5 }, { 1, 1, 1 } };
  for (int i = 0; i < S; i++)
    a[i] = next ();
  for (int t = 0; t < 8; t++)
    BOTH (product, sizes[t]), BOTH (last_hit, sizes[t]), BOTH (running, sizes[t]);
  return 0;
}

/* { dg-final { fired loops } } */
