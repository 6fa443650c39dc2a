/* Narrow and unsigned counters and subscripts wrap round; they are not the
   unbounded integers of the model.  */
/* { dg-each-options "-O3" "-O3 -funsigned-char -fwrapv" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (ring, (int n, int m, unsigned char col, unsigned (*a)[256]),
  for (int j = 0; j < m; j++, col++)
    for (int i = 0; i < n; i++)
      a[i][col] = a[i][col] * 3 + j;)

TWICE (through_zero, (int n, unsigned lo, unsigned hi, unsigned (*a)[256]),
  for (unsigned j = lo; j != hi; j++)
    for (int i = 0; i < n; i++)
      a[i][j - lo] += j < 40 ? i : 7;)

TWICE (rebased, (unsigned n, unsigned m, unsigned up, unsigned down, unsigned *a),
  for (unsigned j = up; j < up + m; j++)
    for (unsigned i = 0; i < n; i++)
      a[i * m + j + down] ^= i + j;)

TWICE (truncated, (int n, int m, unsigned *a),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[(unsigned short) (i * m + j)] = a[(unsigned short) (i * m + j)] * 5 + i;)

enum { N = 300, S = N * 256 };
static unsigned got[S], want[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }
#define BOTH(f, ...) \
  (f (__VA_ARGS__, (void *) got), f##_ref (__VA_ARGS__, (void *) want), same ())

int
main (void)
{
  for (int i = 0; i < S; i++)
    got[i] = want[i] = next ();
  BOTH (ring, N - 2, 200, 0);
  BOTH (ring, N - 2, 200, 57);
  BOTH (ring, N - 2, 300, 250);
  BOTH (through_zero, N, 10, 230);
  BOTH (through_zero, N, -100u, 120);
  BOTH (rebased, N, 250, 0, 0);
  BOTH (rebased, N, 250, 1000, -1000u);
  BOTH (rebased, N, 250, 0x7fffffc0, -0x7fffffc0u);
  BOTH (rebased, N, 250, -100u, 100);   /* The bound wraps: no iteration.  */
  BOTH (truncated, 200, 250);
  BOTH (truncated, N, 250);
  return 0;
}

/* { dg-final { fired loops } } */
