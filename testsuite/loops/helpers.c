/* Helpers are inlined where that opens a nest, and only where they may be.  */
/* { dg-options "-O3 -ffp-contract=off -fPIC --param max-inline-insns-auto=1" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 1700
#include "twice.h"

#define CURVE(name) \
  CELL name (CELL x, CELL y) \
  { \
    CELL r = x; \
    r = r * x + y, r = r / (y + 2) - x, r = r * r + 3, r = r / (x + 5) + y; \
    r = r * y + x, r = r / (y + 7) - y, r = r * x + 4, r = r / (x + 9) + x; \
    return r * 3 + x * y; \
  }

static CURVE (curve)
__attribute__ ((noinline)) static CURVE (kept)
CURVE (interposable)

static void
update (CELL *cell, const CELL *from)
{
  *cell = curve (*cell, *from) + curve (*from, *cell);
}

static int calls;

static CELL
counted (CELL x)
{
  __asm__ volatile ("" : "+m"(calls));
  return curve (x, x);
}

#define NEST(name, statement) \
  TWICE (name, (int n, CELL *c, CELL *a), \
    for (int j = 0; j < n; j++) \
      for (int i = 0; i < n; i++) \
        statement;)

NEST (two_levels, update (&c[i * n + j], &a[i * n + j]))
NEST (twice_called, (update (&c[i * n + j], a), update (&c[i * n + j], a + i)))
NEST (not_inlined, c[i * n + j] = kept (a[i * n + j], 1))
NEST (replaceable, c[i * n + j] = interposable (a[i * n + j], 1))
NEST (has_effects, c[i * n + j] = counted (a[i * n + j]))

int
main (void)
{
  for (int n = 0; n <= 40; n += n < 2 ? 1 : 19)
    {
      BOTH (two_levels, n), BOTH (twice_called, n), BOTH (not_inlined, n);
      BOTH (replaceable, n), BOTH (has_effects, n);
    }
  return 0;
}

/* { dg-final { scan-remark-times "nest rescheduled" 3 } } */
/* { dg-final { scan-remark-times "side effects: `\[^'\]* = interposable" 1 } } */
/* { dg-final { scan-dump loops {function F0: kept} } } */
/* { dg-final { scan-dump-not loops {function F0: curve} } } */
/* { dg-final { same-code-with-debug } } */
