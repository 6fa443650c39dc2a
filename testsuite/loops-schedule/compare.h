/* Builds a nest with and without the plugin, and compares every bit of the
   results, for sizes around the edges of vectors, tiles and blocks.  Define
   the element type T first.  Arrays hold at most (n + 4) (m + 4) (l + 4)
   cells, or a square of the largest size.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR(v, low, high) for (int v = (low); v < (high); v++)
#define ARGUMENTS (int n, int m, int l, T *pa, T *pb, T *pc)
#define NEST(name, ...) \
  __attribute__ ((noipa)) void name ARGUMENTS { __VA_ARGS__ } \
  __attribute__ ((noipa, peepx_off, optimize ("O1"))) \
  void name##_plain ARGUMENTS { __VA_ARGS__ }
#define MATRICES(columns_a, columns_b, columns_c) \
  T (*a)[columns_a] = (void *) pa, (*b)[columns_b] = (void *) pb, \
    (*c)[columns_c] = (void *) pc

typedef void nest ARGUMENTS;

static void
compare_at (nest *ours, nest *plain, const char *name, int n, int m, int l)
{
  long x = n + 4, y = m + 4, z = l + 4;
  long side = x > y ? (x > z ? x : z) : y > z ? y : z;
  long cells = x * y * z > side * side ? x * y * z : side * side;
#ifdef CELLS
  cells = CELLS;
#endif
  T *got = malloc (6 * cells * sizeof (T)), *want = got + 3 * cells;
  unsigned seed = n + 31 * m;
  for (long i = 0; i < 3 * cells; i++)
    {
      seed = seed * 1664525 + 1013904223;
      got[i] = want[i]
        = (T) 0.5 ? (T) (seed >> 8) / (1 << 24) / side : (T) (seed >> 25);
    }
  ours (n, m, l, got, got + cells, got + 2 * cells);
  plain (n, m, l, want, want + cells, want + 2 * cells);
  /* Which NaN an operation gives depends on the order of its operands.  */
  for (long i = 0; i < 6 * cells; i++)
    if (got[i] != got[i])
      got[i] = -7;
  if (memcmp (got, want, 3 * cells * sizeof (T)))
    {
      printf ("%s differs at %d, %d, %d\n", name, n, m, l);
      exit (1);
    }
  free (got);
}

#define COMPARE_AT(name, n, m, l) compare_at (name, name##_plain, #name, n, m, l)

static void
compare (nest *ours, nest *plain, const char *name)
{
  static const short sizes[][3]
    = { { 0, 5, 5 },   { 5, 0, 5 },    { 5, 5, 0 },    { 1, 1, 1 },
        { 2, 3, 4 },   { 5, 7, 3 },    { 6, 8, 9 },    { 7, 9, 8 },
        { 12, 16, 5 }, { 13, 17, 15 }, { 23, 31, 33 }, { 33, 65, 17 },
        { 67, 33, 20 } };
  for (unsigned at = 0; at < sizeof sizes / sizeof *sizes; at++)
    compare_at (ours, plain, name, sizes[at][0], sizes[at][1], sizes[at][2]);
}

#define COMPARE(name) compare (name, name##_plain, #name)
