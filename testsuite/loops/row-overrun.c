/* In a[i * pitch + j], two values of i may name one cell: the pitch can be
   short, zero or negative, and an offset can reach into the next row.  */
/* { dg-each-options "-O3" "-O3 -fwrapv" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

TWICE (blend, (int n, int m, int pitch, unsigned *a, const unsigned *b),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * pitch + j] = a[i * pitch + j] * 3 + b[i * m + j];)

TWICE (from_left, (int n, int m, long pitch, unsigned *a),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * pitch + j] += 5 * a[i * pitch + j - 1];)

TWICE (from_right, (int n, int m, int pitch, unsigned *a),
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * pitch + j] += 7 * a[i * pitch + j + 2];)

enum { N = 210, M = 190, MID = N * (M + 8) };
static unsigned got[2 * MID], want[2 * MID], b[N * M];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }

int
main (void)
{
  static const int pitches[]
    = { M + 3, M + 1, M, M - 1, M / 2, 1, 0, -1, 1 - M, -M, -M - 3 };
  for (int i = 0; i < N * M; i++)
    b[i] = next ();
  for (unsigned t = 0; t < sizeof pitches / sizeof *pitches; t++)
    {
      int p = pitches[t];
      for (int i = 0; i < 2 * MID; i++)
        got[i] = want[i] = next ();
      blend (N, M, p, got + MID, b), blend_ref (N, M, p, want + MID, b);
      same ();
      from_left (N, M, p, got + MID), from_left_ref (N, M, p, want + MID);
      same ();
      from_right (N, M, p, got + MID), from_right_ref (N, M, p, want + MID);
      same ();
    }
  return 0;
}

/* { dg-final { fired loops } } */
