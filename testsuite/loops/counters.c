/* Counters of every type, direction and step are modelled.  */
/* { dg-options "-O3 -ffp-contract=off -DTRACED -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL unsigned
#define CELLS 8000
#include "twice.h"

#define UP(type) \
  for (type j = 0; j < m; j++) \
    for (type i = 0; i < n; i++) \
      a[i * m + j] += b[j * n + i] + i;

TWICE (with_unsigned, (unsigned n, unsigned m, CELL *a, const CELL *b), UP (unsigned))
TWICE (with_size, (size_t n, size_t m, CELL *a, const CELL *b), UP (size_t))
TWICE (one_back, (size_t n, size_t m, CELL *a, const CELL *b),
  for (size_t j = 1; j < m; j++)
    for (size_t i = 1; i < n; i++)
      a[i * m + j] += a[i * m + j - 1] + b[j - 1];)

TWICE (with_short, (short n, short m, CELL *a, const CELL *b), UP (short))
TWICE (with_long_long, (long long n, long long m, CELL *a, const CELL *b), UP (long long))

TWICE (downward, (size_t n, size_t m, CELL *a, const CELL *b),
  for (size_t j = m; j-- > 0;)
    for (int i = n - 1; i >= 0; i--)
      a[i * m + j] += b[j * n + i] * j;)

TWICE (by_steps, (int n, int m, CELL *a, const CELL *b),
  for (int j = 1; j < m; j += 3)
    for (int i = n - 1; i > 0; i -= 2)
      a[i * m + j] += b[j * n + i] * j;)

TWICE (until_equal, (int n, int m, CELL *a, const CELL *b),
  for (int j = 0; j != m; j++)
    for (int i = 0; i != n; i++)
      a[i * m + j] += b[j * n + i];)

TWICE (tested_last, (int n, int m, CELL *a, const CELL *b),
  int j = 0;
  do
    {
      int i = 0;
      do
        a[i * m + j] += b[j * n + i];
      while (++i < n);
    }
  while (++j < m);)

TWICE (walking, (int n, int m, CELL *a, const CELL *b),
  for (int j = 0; j < m; j++)
    for (CELL *p = a + j, i = 0; i < (CELL) n; i++, p += m)
      *p += *b++;)

TWICE (between_pointers, (int n, int m, CELL *a, const CELL *b),
  for (int j = 0; j < m; j++)
    {
      CELL *out = a + j;
      for (const CELL *p = b + j * n, *end = p + n; p != end; p++, out += m)
        *out += *p;
    })

TWICE (running_index, (int n, int m, CELL *a, const CELL *b),
  int at = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * m + j] += b[at++];)

UNTRACED int
main (void)
{
  static const int sizes[][2] = { { 67, 83 }, { 64, 32 }, { 1, 70 }, { 0, 9 }, { 9, 0 } };
  for (int t = 0; t < 5; t++)
    {
      int n = sizes[t][0], m = sizes[t][1];
      BOTH (with_unsigned, n, m), BOTH (with_size, n, m), BOTH (with_short, n, m);
      BOTH (one_back, n, m);
      BOTH (with_long_long, n, m), BOTH (downward, n, m), BOTH (by_steps, n, m);
      BOTH (until_equal, n, m), BOTH (tested_last, n, m), BOTH (walking, n, m);
      BOTH (between_pointers, n, m), BOTH (running_index, n, m);
    }
  TAKES_NEW_CODE (with_unsigned, 67, 83);
  TAKES_NEW_CODE (with_size, 67, 83);
  TAKES_NEW_CODE (one_back, 67, 83);
  TAKES_NEW_CODE (with_short, 67, 83);
  TAKES_NEW_CODE (with_long_long, 67, 83);
  TAKES_NEW_CODE (downward, 67, 83);
  TAKES_NEW_CODE (by_steps, 67, 83);
  TAKES_NEW_CODE (until_equal, 67, 83);
  TAKES_NEW_CODE (tested_last, 67, 83);
  TAKES_NEW_CODE (walking, 67, 83);
  TAKES_NEW_CODE (between_pointers, 67, 83);
  TAKES_NEW_CODE (running_index, 67, 83);
  return 0;
}

/* { dg-final { scan-remark-times "optimized: peepx: loops" 12 } } */
/* { dg-final { same-code-with-debug } } */
