/* Rows behind a table of pointers take the new code when they are evenly
   spaced, and the old when they are not.  So do blocks of one matrix.  */
/* { dg-each-options "-O3 -DTRACED -fsanitize-coverage=trace-pc" "-O3 -fno-strict-aliasing -g" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL unsigned
#define CELLS 9000
#include "twice.h"

#ifndef TRACED
#define UNTRACED
#define NEW_CODE(call) call
#endif

TWICE (product, (int n, CELL **c, CELL **a, CELL **b),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];)

TWICE (blocks, (int n, int pitch, CELL *c, const CELL *a),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * pitch + j] += a[i * pitch + k] * a[k * pitch + j];)

enum { N = 37 };
static CELL *got_rows[3][N], *want_rows[3][N];

static void
set_row (int matrix, int i, int at)
{
  got_rows[matrix][i] = got + at, want_rows[matrix][i] = want + at;
}

UNTRACED static void
lay_out (int first, int between_matrices, int pitch)
{
  refill ();
  for (int matrix = 0; matrix < 3; matrix++)
    for (int i = 0; i < N; i++)
      set_row (matrix, i, first + matrix * between_matrices + i * pitch);
}

UNTRACED static void
compare (int is_even)
{
  if (is_even)
    NEW_CODE (product (N, got_rows[0], got_rows[1], got_rows[2]));
  else
    product (N, got_rows[0], got_rows[1], got_rows[2]);
  product_ref (N, want_rows[0], want_rows[1], want_rows[2]);
  if (memcmp (got, want, sizeof got))
    abort ();
}

UNTRACED int
main (void)
{
  lay_out (0, 2000, N + 4), compare (1);
  lay_out (1900, 2000, -N), compare (1);
  lay_out (0, N, 3 * N), compare (1);           /* The matrices take turns.  */
  lay_out (0, N - 1, 3 * N), compare (0);
  lay_out (0, 2000, N - 1), compare (0);
  lay_out (0, 2000, 0), compare (0);
  for (int matrix = 0; matrix < 3; matrix++)
    for (int i = 0; i < N; i += 12)
      lay_out (0, 2000, N), set_row (matrix, i, 7000), compare (0);
  product (0, NULL, NULL, NULL);

  for (int apart = -N - 2; apart <= N + 2; apart++)
    {
      refill ();
      if (abs (apart) == N)
        NEW_CODE (blocks (N, 2 * N + 1, got + 200, got + 200 + apart));
      else
        blocks (N, 2 * N + 1, got + 200, got + 200 + apart);
      blocks_ref (N, 2 * N + 1, want + 200, want + 200 + apart);
      if (memcmp (got, want, sizeof got))
        abort ();
    }
  return 0;
}

/* { dg-final { scan-dump loops "evenly spaced" } } */
/* { dg-final { scan-remark-times "optimized: peepx: loops" 2 } } */
