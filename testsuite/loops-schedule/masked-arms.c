/* A loop whose arms compute with reals is vectorized, and raises no exception
   that the source does not.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOOP(name, ...) \
  __attribute__ ((noipa)) void \
  name (int n, int kind, float k, float *y, const float *x, const float *z) \
  { \
    for (int i = 0; i < n; i++) \
      { \
        const float a = x[i], b = z[i]; \
        float r = a; \
        __VA_ARGS__; \
        y[i] = r; \
      } \
  } \
  __attribute__ ((noipa, optimize ("O0"))) void \
  name##_ref (int n, int kind, float k, float *y, const float *x, const float *z) \
  { \
    for (int i = 0; i < n; i++) \
      { \
        const float a = x[i], b = z[i]; \
        float r = a; \
        __VA_ARGS__; \
        y[i] = r; \
      } \
  }

LOOP (leaky, if (a < 0) r = 0.1f * b + 3; r += a)
LOOP (scaled, r = b; if (a < 0) r = k * b)
LOOP (divides, r = b; if (a != 0) r = b / a)
LOOP (nested, if (a < 0) { r = b * 3; if (b < 2) r += k; })
LOOP (chooses,
  switch (kind)
    {
    case 0: r = a < 0 ? b * 3 : b; break;
    case 1: case 4 ... 6: r = a + 1; break;
    case 2: r = sinf (a); break;
    case 3: r = -b; break;
    case 8: r = a * 2; break;
    default: r = 5;
    })

/* A scalar loop would seldom run this arm, but a vector loop always.  */
LOOP (costly, r = b; if (a < 0) r = (b / (a - 1) + 1 / (a - 2)) / (k / (a - 3) + 2) / (a - 4))

enum { most = 67 };
typedef void loop (int, int, float, float *, const float *, const float *);

__attribute__ ((noipa, optimize ("O0"))) static void
compare (loop *ours, loop *source, int kind, int takes_arms)
{
  static const float harmful[] = { 1e38f, INFINITY, 0, 1.1f, NAN, 1e-44f };
  float x[most], z[most], got[most], want[most];
  for (int i = 0; i < most; i++)
    {
      x[i] = takes_arms && i % 3 == 0 ? -4 : 0;
      z[i] = x[i] < 0 ? i % 4 : harmful[i % 6];
    }
  for (int n = 0; n <= most; n += n < 2 ? 1 : 13)
    {
      const float k = takes_arms ? 2 : INFINITY;
      memset (got, 0, sizeof got), memset (want, 0, sizeof want);
      feclearexcept (FE_ALL_EXCEPT);
      source (n, kind, k, want, x, z);
      const int raised = fetestexcept (FE_ALL_EXCEPT);
      ours (n, kind, k, got, x, z);
      if (fetestexcept (FE_ALL_EXCEPT) != raised || memcmp (got, want, sizeof got))
        abort ();
    }
}

int
main (void)
{
  for (int takes_arms = 0; takes_arms < 2; takes_arms++)
    {
      compare (leaky, leaky_ref, 0, takes_arms);
      compare (scaled, scaled_ref, 0, takes_arms);
      compare (divides, divides_ref, 0, takes_arms);
      compare (nested, nested_ref, 0, takes_arms);
      compare (costly, costly_ref, 0, takes_arms);
      for (int kind = -1; kind < 10; kind++)
        compare (chooses, chooses_ref, kind, takes_arms);
    }
  return 0;
}

/* { dg-final { scan-remark "arms.c:35:.*branches became masks" on i386 aarch64 } } */
/* { dg-final { scan-remark "arms.c:37:.*branches became masks" on i386 aarch64 } } */
/* { dg-final { scan-remark "arms.c:38:.*branches became masks" on i386 aarch64 } } */
/* { dg-final { scan-remark "arms.c:39:.*branches became masks" on i386 aarch64 } } */
/* { dg-final { scan-remark-not "arms.c:51:.*branches became masks" } } */
/* { dg-final { same-code-with-debug } } */
