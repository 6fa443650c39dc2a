/* Nests under OpenMP keep their meaning and gain inside each thread.  */
/* { dg-options "-O3 -ffp-contract=off -fopenmp" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL unsigned
#define CELLS 8000
#include "twice.h"

#define PRODUCT(outer, inner) \
  _Pragma (outer) for (int i = 0; i < n; i++) \
    for (int j = 0; j < n; j++) \
      { \
        CELL sum = 0; \
        _Pragma (inner) for (int k = 0; k < n; k++) \
          sum += b[i * n + k] * b[k * n + j]; \
        a[i * n + j] = sum; \
      }

TWICE (shared, (int n, CELL *a, const CELL *b),
  PRODUCT ("omp parallel for num_threads (3)", "GCC ivdep"))
TWICE (chunked, (int n, CELL *a, const CELL *b),
  PRODUCT ("omp parallel for schedule (dynamic, 9) num_threads (2)", "omp simd reduction (+: sum)"))

TWICE (reduced, (int n, CELL *a, const CELL *b),
  CELL total = 0;
  _Pragma ("omp parallel for reduction (+: total) num_threads (3)")
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        for (int k = 0; k < n; k++)
          a[i * n + j] += b[i * n + k] * b[k * n + j];
        total += a[i * n + j];
      }
  a[0] = total;)

TWICE (lanes, (int n, CELL *a, const CELL *b),
  for (int j = 0; j < n; j++)
    {
      CELL last = 0;
      _Pragma ("omp simd lastprivate (last)")
      for (int i = 0; i < n; i++)
        a[i * n + j] += last = b[i * n + j] * 3;
      a[n * n + j] = last;
    })

/* Only the lane is dropped from the subscripts of a private array.  */
TWICE (private_array, (int n, CELL *a, const CELL *b),
  CELL kept[8];
  for (int j = 0; j < n; j++)
    {
      _Pragma ("omp simd private (kept)")
      for (int i = 0; i < n; i++)
        {
          kept[n % 7 + 1] = b[i * n + j], kept[0] = a[i * n + j];
          a[i * n + j] = kept[n % 7 + 1] - 3 * kept[0];
        }
    })

static inline void add (CELL *to, CELL amount) { *to += amount; }

/* A private variable is private to the simd loop, not to a loop inside it.  */
TWICE (carried_inside, (int n, CELL *a, const CELL *b),
  CELL sum;
  for (int pass = 0; pass < 2; pass++)
    {
      _Pragma ("omp simd private (sum)")
      for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
          {
            if (k == 0)
              sum = 0;
            add (&sum, b[k * n + i]);
            a[k * n + i] += sum;
          }
    })

int
main (void)
{
  for (int n = 1; n < 80; n += 37)
    BOTH (shared, n), BOTH (chunked, n), BOTH (reduced, n), BOTH (lanes, n),
      BOTH (private_array, n), BOTH (carried_inside, n);
  return 0;
}

/* { dg-final { scan-remark-times {:(?:20|22|25|37):\d+: optimized: peepx: loops} 4 } } */
/* { dg-final { scan-remark "private variables that are arrays" on i386 aarch64 } } */
