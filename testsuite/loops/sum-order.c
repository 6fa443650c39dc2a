/* Floating-point sums keep their order, their starting value and the precision
   of their accumulator, so the results match bit for bit.  */
/* { dg-each-options "-O3 -ffp-contract=off" "-O3 -ffp-contract=off -fno-trapping-math -fno-math-errno" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (total, (int n, const float *a, float *restrict c),
  float sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sum += a[i * n + j];
  c[0] = sum;)

#define PRODUCT(type, start, finish) \
  for (int i = 0; i < n; i++) \
    for (int j = 0; j < n; j++) \
      { \
        type sum = start; \
        for (int k = 0; k < n; k++) \
          sum += a[i * n + k] * a[(n + k) * n + j]; \
        c[i * n + j] finish sum; \
      }

/* Neither of these sums can be kept in its cell.  */
TWICE (wide, (int n, const float *a, float *restrict c), PRODUCT (double, 0, =))
TWICE (added, (int n, const float *a, float *restrict c), PRODUCT (float, 0, +=))
/* Row 5 holds only negative zeros, so the sign of the start shows.  */
TWICE (plus, (int n, const float *a, float *restrict c), PRODUCT (float, 0.0f, =))
TWICE (minus, (int n, const float *a, float *restrict c), PRODUCT (float, -0.0f, =))

TWICE (backward, (int n, const float *a, float *restrict c),
  for (int j = 0; j < n; j++)
    for (int k = n - 1; k >= 0; k--)
      c[j] += a[k * n + j];)

enum { N = 161, S = N * N };
static float got[S], want[S], a[2 * S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f) (f (N, a, got), f##_ref (N, a, want), same ())

int
main (void)
{
  for (int i = 0; i < 2 * S; i++)
    {
      float x = next () / 4096.0f;
      x /= 1 << next () % 20;
      a[i] = i / N == 5 ? -0.0f : i < S && next () % 2 ? -x : x;
    }
  BOTH (total), BOTH (wide), BOTH (added);
  BOTH (plus), BOTH (minus), BOTH (backward);
  return 0;
}

/* { dg-final { fired loops } } */
