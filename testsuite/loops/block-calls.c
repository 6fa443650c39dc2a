/* Calls of memset, memcpy and memmove are taken as the loops they stand for,
   unless they work on parts of cells or move cells within one array.  */
/* { dg-options "-O3 -ffp-contract=off -fchecking=2" } */
/* { dg-peepx stress loops-stack-bytes=40960 } */

#define CELL float
#define CELLS 3000
#include "twice.h"

#define ADD_ROW(c) \
  for (int k = 0; k < n; k++) \
    for (int j = 0; j < n; j++) \
      c[j] += a[i * n + k] * a[k * n + j];

TWICE (cleared, (int n, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    {
      memset (c + i * n, 0, n * sizeof *c);
      ADD_ROW ((c + i * n))
    })

TWICE (some_bytes, (int n, size_t bytes, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    {
      memset (c + i * n, 0, bytes);
      ADD_ROW ((c + i * n))
    })

TWICE (copied, (int n, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    {
      memcpy (c + i * n, a + i * n, n * sizeof *c);
      ADD_ROW ((c + i * n))
    })

TWICE (moved, (int n, CELL *from, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    {
      memmove (c + i * n, from + i * n, n * sizeof *c);
      ADD_ROW ((c + i * n))
    })

TWICE (shifted, (int n, CELL *c, CELL *a),
  for (int i = 0; i < n; i++)
    {
      memmove (c + i * n + 1, c + i * n, (n - 1) * sizeof *c);
      ADD_ROW ((c + i * n))
    })

int
main (void)
{
  for (int n = 1; n < 50; n += 16)
    {
      BOTH (cleared, n), BOTH (copied, n), BOTH (shifted, n);
      BOTH (some_bytes, n, 4 * n - 1), BOTH (some_bytes, n, 4 * (n / 2));
      BOTH (moved, n, input + 1);
      refill ();
      moved (n, got, got + 1, input), moved_ref (n, want, want + 1, input);
      if (memcmp (got, want, sizeof got))
        abort ();
    }
  return 0;
}

/* { dg-final { scan-remark-times ", packing" 4 } } */
/* { dg-final { scan-remark-times "a call may have side effects" 1 } } */
/* { dg-final { same-code-with-debug } } */
