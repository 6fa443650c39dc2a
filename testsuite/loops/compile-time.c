/* Deep nests, long runs of nests and piles of conditions must compile in
   seconds, and stay right wherever the optimizer gives up.  */
/* { dg-each-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

#define FOR(v, lo, hi) for (int v = lo; v < hi; v++)

TWICE (deep, (int n, int p, int q, unsigned *a),
  FOR (b, 0, n) FOR (c, 0, n) FOR (d, b, n) FOR (e, 0, n) FOR (f, c, n)
  FOR (g, 0, n) FOR (h, 0, e + 1) FOR (i, 0, n) FOR (j, g, n) FOR (k, 0, p - q)
    a[517 * k + 131 * j + 37 * i + 11 * h + 7 * g + 5 * f + 3 * e + d + p]
      += 3 * a[509 * b + 127 * c + 41 * d + 13 * f + 2 * j + k + q] + 1;)

#define STEP(s) \
  FOR (j, 3, n - 3) FOR (i, 3, n - 3) \
    a[(s) % 5][i][j] += a[((s) + 1) % 5][i + (s) % 3 - 1][j - (s) % 4] \
                        ^ a[((s) + 3) % 5][j + p][i + q];
#define STEPS(s) STEP (s) STEP (s + 1) STEP (s + 2) STEP (s + 3) STEP (s + 4) STEP (s + 5)

TWICE (lengthy, (int n, int p, int q, unsigned (*a)[n][n]),
  FOR (t, 0, p + 2) { STEPS (0) STEPS (6) STEPS (12) STEPS (18) STEPS (24) STEPS (30) })

#define CASE(x, y, m) \
  if ((x * i + y * j + p) % m != 1 && (i != q + x || j / y > p + m)) \
    a[i + x % 3][j + y % 3] += 3 * a[i + y % 2][j + m % 3] + m;

TWICE (ragged, (int n, int p, int q, unsigned (*a)[n]),
  FOR (j, 0, n - 2) FOR (i, 0, n - 2)
    {
      CASE (2, 3, 5) CASE (3, 5, 7) CASE (5, 7, 11) CASE (7, 2, 13)
      CASE (11, 4, 17) CASE (4, 13, 19) CASE (6, 17, 23) CASE (19, 8, 29)
      CASE (23, 9, 31) CASE (10, 29, 37) CASE (31, 12, 41) CASE (14, 37, 43)
    })

enum { N = 120, S = 5 * N * N };
static unsigned got[S], want[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f, ...) \
  (f (__VA_ARGS__, (void *) got), f##_ref (__VA_ARGS__, (void *) want), same ())

int
main (void)
{
  for (int i = 0; i < S; i++)
    got[i] = want[i] = next ();
  BOTH (deep, 4, 30, 9);
  BOTH (lengthy, N, 1, -2);
  BOTH (ragged, N, 4, 50);
  return 0;
}

/* { dg-final { scan-remark {too deep \(loops-max-depth=8\)} } } */
/* { dg-final { scan-remark {too many statements} } } */
