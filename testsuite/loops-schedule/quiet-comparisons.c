/* New loops raise FE_INVALID only where the source does, in register tiles and
   in the loops that GCC vectorizes.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include <fenv.h>
#include <math.h>

#define T float
#include "compare.h"

#define COLUMNS(name, test) \
  NEST (name, MATRICES (n, n, n); \
    FOR (j, 0, n) FOR (i, 0, n) \
      c[0][j] = test (a[i][j], c[0][j]) ? a[i][j] : c[0][j];)

COLUMNS (greater, isgreater)
COLUMNS (at_most, islessequal)
COLUMNS (unequal, islessgreater)

NEST (finite_only, MATRICES (n, n, n);
  FOR (j, 0, n) FOR (i, 0, n) c[i][j] = isfinite (a[i][j]) ? a[i][j] : 0;)

NEST (longest, MATRICES (n, n, n);
  FOR (i, 0, n) FOR (j, 0, n) FOR (k, 0, n)
    {
      T via = a[i][k] + a[k][j];
      c[i][j] = isless (c[i][j], via) ? via : c[i][j];
    })

NEST (rounded, MATRICES (n, n, n);
  FOR (j, 0, n) FOR (i, 0, n)
    if (a[i][j] == a[i][j])
      ((int *) c)[i * n + j] = a[i][j];)

NEST (roots, MATRICES (n, n, n);
  FOR (j, 0, n) FOR (i, 0, n)
    if (isgreater (a[i][j], 0))
      c[i][j] = sqrtf (a[i][j]);)

enum { side = 37 };

static void
check (nest *ours, nest *plain, const char *name)
{
  static T a[side * side], got[side * side], want[side * side];
  FOR (i, 0, side * side)
    a[i] = i % 11 ? i % 7 - 3 : NAN, got[i] = want[i] = 0;
  plain (side, 0, 0, a, 0, want);
  feclearexcept (FE_INVALID);
  ours (side, 0, 0, a, 0, got);
  if (fetestexcept (FE_INVALID) || memcmp (got, want, sizeof got))
    printf ("%s fails\n", name), exit (1);
}

#define CHECK(name) check (name, name##_plain, #name)

int
main (void)
{
  CHECK (greater), CHECK (at_most), CHECK (unequal), CHECK (finite_only);
  CHECK (longest), CHECK (rounded), CHECK (roots);
  return 0;
}

/* { dg-final { scan-remark-times "rescheduled" 7 on i386 aarch64 } } */
/* { dg-final { fired loops } } */
