/* Triangular, banded and blocked bounds, and conditions on counters and data.  */
/* { dg-options "-O3 -ffp-contract=off -DTRACED -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL int
#define CELLS 8000
#include "twice.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

TWICE (triangle, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = j + 1; i < n; i++)
      a[i][j] += b[i][j];)

TWICE (band, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = MAX (0, j - 20); i < MIN (n, j + 21); i++)
      a[i][j] += b[i][j];)

TWICE (blocked, (int n, CELL a[n][n], CELL b[n][n]),
  for (int block = 0; block < n; block += 16)
    for (int j = block; j < MIN (block + 16, n); j++)
      for (int i = 0; i < n; i++)
        a[i][j] += b[i][j];)

TWICE (off_diagonal, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        if (i == j)
          continue;
        a[i][j] += b[i][j];
      })

TWICE (clamped, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = b[i > 0 ? i - 1 : 0][j] + b[i / 2][j];)

TWICE (selected, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = b[i][j] > 100 ? b[i][j] * 3 : a[i][j] - 1;)

TWICE (mixed, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (i > 0 && b[i - 1][j] > 100)
        a[i][j] += 3;
      else
        a[i][j] = b[i][j];)

TWICE (masked, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (b[i][j] != 0 && 1000 / b[i][j] > 7)
        a[i][j] /= b[i][j];)

TWICE (sparse_product, (int n, CELL a[n][n], CELL b[n][n]),
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      if (b[k][j] > 50)
        for (int i = 0; i < n; i++)
          a[i][j] += b[i][k] * b[k][j];)

TWICE (swapped, (int n, CELL a[n][n], CELL b[n][n]),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n / 2; i++)
      {
        CELL kept = a[i][j];
        a[i][j] = a[n - 1 - i][j];
        a[n - 1 - i][j] = kept + b[i][j];
      })

UNTRACED int
main (void)
{
  static const int sizes[] = { 1, 2, 33, 64, 83 };
  for (int t = 0; t < 5; t++)
    {
      int n = sizes[t];
      BOTH (triangle, n), BOTH (band, n), BOTH (blocked, n), BOTH (off_diagonal, n);
      BOTH (clamped, n), BOTH (selected, n), BOTH (mixed, n), BOTH (masked, n);
      BOTH (sparse_product, n), BOTH (swapped, n);
    }
  TAKES_NEW_CODE (triangle, 83);
  TAKES_NEW_CODE (band, 83);
  TAKES_NEW_CODE (blocked, 83);
  TAKES_NEW_CODE (off_diagonal, 83);
  TAKES_NEW_CODE (clamped, 83);
  TAKES_NEW_CODE (selected, 83);
  return 0;
}

/* { dg-final { scan-remark-times "rescheduled|no faster order" 10 } } */
/* { dg-final { same-code-with-debug } } */
