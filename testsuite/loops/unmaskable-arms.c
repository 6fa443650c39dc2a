/* Masks add no exception to a loop that compares quietly, or whose arm
   overflows whatever its variables are.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx loops-max-regions=0 } */
/* { dg-require-hosted "" } */

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#define LOOP(name, ...) \
  __attribute__ ((noipa)) void \
  name (int n, float *restrict y, const float *x, const float *z) \
  { \
    for (int i = 0; i < n; i++) \
      { \
        const float a = x[i], b = z[i]; \
        float r = b; \
        __VA_ARGS__; \
        y[i] = r; \
      } \
  }

LOOP (plain, if (b > 5) r = b * 3 + a)
LOOP (quiet_test, if (isgreater (a, 0.f) & isless (a, 3.f)) r = b * 3 + 1)
LOOP (quiet_flag, int flag = isgreater (a, 0.f); if (b > 5) r = b * 3; r += flag)
LOOP (overflows, if (b > 5) r = b * (1e30f * 1e30f))

enum { n = 64 };
float x[n], y[n], z[n];

int
main (void)
{
  for (int i = 0; i < n; i++)
    x[i] = NAN, z[i] = 1;
  feclearexcept (FE_ALL_EXCEPT);
  plain (n, y, x, z), overflows (n, y, x, z);
  quiet_test (n, y, x, z), quiet_flag (n, y, x, z);
  if (fetestexcept (FE_ALL_EXCEPT))
    abort ();
  return 0;
}

/* { dg-final { scan-remark "arms.c:24:.*branches became masks" on i386 } } */
/* { dg-final { scan-remark-not "arms.c:2\[567\]:.*branches became masks" } } */
