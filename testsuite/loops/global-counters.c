/* Counters in memory move to registers, if nothing else in the nest may touch
   them, and are left with the values that the source gives them.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 1700
#include "twice.h"

int i, j, k;

TWICE (product, (int n, CELL *c, CELL *a),
  for (i = 0; i < n; i++)
    for (j = 0; j < n - 1; j++)
      for (k = n - 1; k >= 1; k--)
        c[i * n + j] += a[i * n + k] * a[k * n + j];)

TWICE (watched, (int n, const int *any, CELL *c, CELL *a),
  for (j = 0; j < n; j++)
    for (i = 0; i < n; i++)
      c[i * n + j] += a[i * n + j] + *any;)

static int
counters_after (void (*nest) (int, CELL *, CELL *), int n)
{
  i = j = k = 77;
  nest (n, got, input);
  return (i * 100 + j) * 100 + k;
}

int
main (void)
{
  for (int n = 0; n <= 40; n += n < 2 ? 1 : 19)
    {
      BOTH (product, n), BOTH (watched, n, &i), BOTH (watched, n, &j);
      if (counters_after (product, n) != counters_after (product_ref, n))
        abort ();
    }
  return 0;
}

/* { dg-final { scan-remark "counters.c:12:.*nest rescheduled" } } */
/* { dg-final { scan-remark-times "nest rescheduled" 1 } } */
/* { dg-final { same-code-with-debug } } */
