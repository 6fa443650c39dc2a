/* A new order calls the math library no more often than the source does.  */
/* { dg-require-hosted "" } */
/* { dg-each-options "-O3" "-O3 -fno-math-errno" } */
/* { dg-options "-ffp-contract=off -Wl,--wrap=tanh,--wrap=sin,--wrap=cos,--wrap=sincos -lm" } */
/* { dg-peepx stress } */

#include <math.h>

#define T double
#include "compare.h"

static volatile long calls;

#define COUNTED(name) \
  T __real_##name (T); \
  T __wrap_##name (T x) { calls++; return __real_##name (x); }

COUNTED (tanh)
COUNTED (sin)
COUNTED (cos)

void __real_sincos (T, T *, T *);
void __wrap_sincos (T x, T *s, T *c) { calls++; __real_sincos (x, s, c); }

NEST (shared, MATRICES (n, n, n);
      FOR (i, 0, n) FOR (j, 1, m) {
        T t = tanh (a[j][i]);
        b[j][i] = t + b[j - 1][i];
        c[j][i] = t * t;
      })

NEST (polar, MATRICES (n, n, n);
      FOR (i, 0, n) FOR (j, 0, m) {
        T angle = a[j][i];
        b[j][i] = sin (angle);
        c[j][i] = cos (angle);
      })

NEST (fourier,
      FOR (i, 0, n) {
        T real = 0, imaginary = 0;
        FOR (j, 0, m) {
          real += pa[j] * cos (i * j * 0.01);
          imaginary += pa[j] * sin (i * j * 0.01);
        }
        pb[i] = real;
        pc[i] = imaginary;
      })

NEST (once_a_column, MATRICES (n, n, n);
      FOR (i, 0, n) FOR (j, 0, m) b[j][i] = sin (i * 0.01) * a[j][i];)

NEST (once_a_row, MATRICES (m, m, m);
      FOR (i, 1, n) FOR (j, 1, m)
        b[i][j] = sin (i * 0.01) * a[i][j] + b[i][j - 1] + b[i - 1][j];)

enum { side = 60, cells = side * side };

static long
calls_of (nest *one)
{
  static T a[cells], b[cells], c[cells];
  calls = 0;
  one (side, side, 0, a, b, c);
  return calls;
}

#define CHECK(name, most) \
  COMPARE (name); \
  if (calls_of (name) == 0 || calls_of (name) > (most)) \
    return printf (#name " makes %ld calls\n", calls_of (name)), 1

int
main (void)
{
  CHECK (shared, cells);
  CHECK (polar, cells);
  CHECK (fourier, cells);
  CHECK (once_a_column, side);
  CHECK (once_a_row, side);
  return 0;
}

/* { dg-final { scan-remark-times "rescheduled: interchange" 3 } } */
/* { dg-final { scan-remark "rescheduled: cache tiles" } } */
