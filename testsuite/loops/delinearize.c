/* Flat subscripts are split into dimensions, and the dump shows them.  */
/* { dg-options "-O3 -ffp-contract=off -DTRACED -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL float
#define CELLS 30000
#include "twice.h"

TWICE (cube, (int n, int m, CELL *d, const CELL *e),
  for (int k = 0; k < m; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        d[n * m * i + m * j + k] += e[i * n + j];)

TWICE (four_dimensions, (int n, int m, CELL *d, const CELL *e),
  for (int l = 0; l < m; l++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        for (int i = 0; i < 3; i++)
          d[((i * n + j) * n + k) * m + l] += e[j];)

TWICE (padded, (int n, int m, CELL *d, const CELL *e),
  for (int j = 1; j <= m; j++)
    for (int i = 1; i <= n; i++)
      d[i * (m + 2) + j] = d[(i - 1) * (m + 2) + j] + d[i * (m + 2) + m + 1] + e[j];)

TWICE (mirrored, (int n, int m, CELL *d, const CELL *e),
  for (int j = 0; j < m / 2; j++)
    for (int i = 0; i < n; i++)
      d[i * m + j] += d[i * m + (m - 1 - j)] + e[j];)

TWICE (fixed_rows, (int n, int m, CELL *d, const CELL *e),
  for (int j = 1; j < m; j++)
    for (int i = 1; i < n; i++)
      d[i * 100 + j] += d[i * 100 + j - 101] + e[j];)

TWICE (cleared_first, (int n, int m, CELL *d, const CELL *e),
  for (int i = 0; i < n * m; i++)
    d[i] = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      d[i * m + j] += e[j];)

struct grids { int rows; CELL from[50][60], to[50][60]; };

TWICE (members, (int n, int m, struct grids *g, const CELL *e),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      g->to[i][j] += g->from[i][j] + e[j];)

UNTRACED int
main (void)
{
  for (int n = 1; n < 30; n += 14)
    {
      BOTH (cube, n, 35), BOTH (four_dimensions, n, 9), BOTH (padded, n, 35);
      BOTH (mirrored, n, 35), BOTH (fixed_rows, n, 35), BOTH (members, n, 35);
      BOTH (cleared_first, n, 35);
    }
  TAKES_NEW_CODE (cube, 29, 35);
  TAKES_NEW_CODE (four_dimensions, 29, 9);
  TAKES_NEW_CODE (padded, 29, 35);
  TAKES_NEW_CODE (mirrored, 29, 35);
  TAKES_NEW_CODE (fixed_rows, 29, 35);
  TAKES_NEW_CODE (cleared_first, 29, 35);
  TAKES_NEW_CODE (members, 29, 35);
  return 0;
}

/* { dg-final { scan-remark-times "optimized: peepx: loops" 7 } } */
/* { dg-final { scan-dump loops {S0\[i0, i1, i2\] -> A0\[\(i2\), \(i1\), \(i0\)\]} } } */
/* { dg-final { scan-dump loops {-> A0\[\(i3\), \(i2\), \(i1\), \(i0\)\]} } } */
/* { dg-final { scan-dump loops {-> A0\[\(i1\), \(1 \+ m\)\]} } } */
/* { dg-final { scan-dump loops {-> A0\[\(i1\), \(-1 \+ m - i0\)\]} } } */
/* { dg-final { scan-dump loops {-> A0\[\(-1 \+ i1\), \(-1 \+ i0\)\]} } } */
/* { dg-final { scan-dump loops {domain: \[[nm, ]*\] -> . S0\[i0, i1\] : 0 < i0 <= m and 0 < i1 <= n} } } */
/* { dg-final { scan-dump loops {dependences: \[} } } */
/* { dg-final { scan-dump loops {schedule: } } } */
