/* A bound or factor that is loaded from memory may be hoisted only if the nest
   does not write it; here a store in mid-nest sometimes does.  */
/* { dg-each-options "-O3" "-O3 -fno-exceptions -fno-strict-aliasing" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "twice.h"

struct View
{
  int *cells;
  const int *shape;
  long pitch;
  int rows () const { return shape[0]; }
  int cols () const { return shape[1]; }
  int &operator() (int i, int j) const { return cells[i * pitch + j]; }
};

TWICE (copy, (const View &to, const View &from),
  for (int j = 0; j < to.cols (); j++)
    for (int i = 0; i < to.rows (); i++)
      to (i, j) = from (i, j);)

TWICE (subtract, (const View &to, int n, const int &pivot),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      to (i, j) -= pivot;)

enum { N = 240, S = N * N };
static int got[S + 2], want[S + 2], source[S];
static void same (void) { if (memcmp (got, want, sizeof got)) abort (); }

int
main ()
{
  /* Where the shape lives: past the cells, in the first, amid them, near the end.  */
  static const int places[] = { S, 0, 70 * N + 90, 199 * N + 198 };
  for (int at : places)
    for (int value = 120; value <= N; value += 120)     /* Shrinks, then grows.  */
      {
        for (int i = 0; i < S; i++)
          source[i] = 100 + next () % 100, got[i] = want[i] = next () % 1000;
        source[at % S] = source[at % S + 1] = value;
        got[at] = got[at + 1] = want[at] = want[at + 1] = 200;
        View g = { got, got + at, N }, w = { want, want + at, N };
        View from = { source, nullptr, N };
        copy (g, from), copy_ref (w, from);
        same ();
        subtract (g, N, got[at]), subtract_ref (w, N, want[at]);
        same ();
      }
  return 0;
}

/* { dg-final { fired loops } } */
