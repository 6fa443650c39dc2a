/* A load, store or division that the source never runs must not run, be it in
   the run-time check, in hoisted code, or in a packed or padded tile.  */
/* { dg-each-options "-O3" "-O3 -fno-delete-null-pointer-checks -g" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <sys/mman.h>
#include "twice.h"

struct source { int cols; unsigned *cells; };

TWICE (gather, (int n, int m, const struct source *s, int x, int d, unsigned *a),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * m + j] += s->cells[i * s->cols + j + x / d];)

TWICE (optional, (int n, int from, const unsigned *bias, int d, unsigned *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i * n + j] += (i + j >= from ? *bias + 1000 / d : 1);)

/* Only the first ROWS rows of B exist.  */
TWICE (product, (int n, int rows, const unsigned *b, unsigned *a),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (k < rows)
          a[i * n + j] += b[k * n + j] * (i + k);)

TWICE (clamp, (int n, int m, unsigned top, unsigned *a),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (a[i * m + j] > top)
        a[i * m + j] = top;)

enum { N = 149, S = N * N, ROWS = 101, SPAN = 1 << 18 };
static unsigned got[S], want[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f, ...) (f (__VA_ARGS__, got), f##_ref (__VA_ARGS__, want), same ())

int
main (void)
{
  char *map = mmap (0, 3 * SPAN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED || mprotect (map + SPAN, SPAN, PROT_READ | PROT_WRITE))
    abort ();
  unsigned *first = (unsigned *) (map + SPAN), *end = first + SPAN / 4;
  for (unsigned *p = first; p < end; p++)
    *p = (p - first) * 7919u % 10007;
  if (mprotect (first, SPAN, PROT_READ))
    abort ();
  struct source s = { N, end - S };
  BOTH (gather, N, N, &s, 0, 1);
  BOTH (gather, 0, N, 0, 1, 0);
  BOTH (gather, N, 0, 0, 1, 0);
  BOTH (gather, 0, N, &s, -__INT_MAX__ - 1, -1);
  BOTH (optional, N, N, first + 1, 3);
  BOTH (optional, N, 2 * N - 1, 0, 0);
  BOTH (product, N, ROWS, end - ROWS * N);
  BOTH (product, N, ROWS, first);
  BOTH (product, N, 0, 0);
  BOTH (clamp, N, N, 1u << 30);
  clamp (N, N, 20000, first);   /* Read-only, and nothing to clamp.  */
  return 0;
}

/* { dg-final { fired loops } } */
