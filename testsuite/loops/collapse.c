/* The loops that `collapse' merges gain inside each thread, wherever in a row
   its share begins and ends.  */
/* { dg-options "-O3 -ffp-contract=off -fopenmp" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL unsigned
#define CELLS 3000
#include "twice.h"

#define PRODUCT(name, type, pragma) \
  TWICE (name, (int threads, type n, type m, CELL *c, const CELL *a), \
    _Pragma (pragma) for (type i = 0; i < n; i++) \
      for (type j = 0; j < m; j++) \
        for (type k = 0; k < n; k++) \
          c[i * m + j] += a[i * n + k] * a[1500 + k * m + j];)

PRODUCT (shared, int, "omp parallel for collapse (2) num_threads (threads)")
PRODUCT (chunked, size_t, "omp parallel for collapse (2) num_threads (threads) schedule (dynamic, 100)")
PRODUCT (dealt, long, "omp parallel for collapse (2) num_threads (threads) schedule (static, 70)")

TWICE (summed, (int threads, int n, int m, CELL *c, const CELL *a),
  CELL total = 0;
  int i = 0, j = 0;
  if (n < 2 || m < 1)
    return;
  _Pragma ("omp parallel for collapse (2) num_threads (threads) reduction (+: total) lastprivate (i, j)")
  for (i = 1; i < n; i++)
    for (j = -2; j <= m - 3; j++)
      {
        CELL sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[(i + 1) * n + k] * a[k * m + (j + 1) + 1];
        c[i * m + j + 2] = sum;
        total += sum * j;
      }
  c[2000] = total, c[2001] = i, c[2002] = j;)

TWICE (turned, (int threads, int n, int m, CELL *c, const CELL *a),
  _Pragma ("omp parallel for collapse (2) num_threads (threads)")
  for (int j = 0; j < 30; j++)
    for (int i = 0; i < 40; i++)
      c[i * 32 + j] += a[i * 32 + j] * j;)

/* Each thread sees its cells in their order.  */
TWICE (in_order, (int threads, int n, int m, CELL *c, const CELL *a),
  CELL hash = 1;
  _Pragma ("omp parallel for collapse (2) num_threads (threads) firstprivate (hash)")
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = -1U - m; j < -1U; j++)
      c[i * m + (j + m + 1)] = hash = hash * 31 + i + j;)

int
main (void)
{
  static const int sizes[] = { 0, 1, 2, 13, 37 };
  for (int threads = 1; threads <= 5; threads += 2)
    for (int i = 0; i < 25; i++)
      {
        const int n = sizes[i / 5], m = sizes[i % 5];
        BOTH (shared, threads, n, m), BOTH (chunked, threads, n, m);
        BOTH (dealt, threads, n, m), BOTH (summed, threads, n, m);
        BOTH (turned, threads, n, m), BOTH (in_order, threads, n, m);
      }
  return 0;
}

/* { dg-final { scan-remark-times {:(?:18|19|20|22|39):\d+: optimized: peepx: loops} 5 } } */
/* { dg-final { same-code-with-debug } } */
