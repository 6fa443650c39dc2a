/* A masked access that stays whole needs its mask put together, also where the
   target cannot compare integer vectors of that shape.  */
/* { dg-each-options "-O3 -mavx" "-O3 -mavx2" "-O3 -march=skylake-avx512" } */
/* { dg-require-backend i386 } */
/* { dg-peepx scalarize=all scalarize-load-store=0 } */

#include "support/check.h"

TWICE (copy_some, (float *restrict p, int n),
  for (int i = 0; i < n; i++)
    if (p[i + 64] > 1)
      p[i] = p[i + 64];)

__attribute__ ((target ("arch=x86-64"), optimize ("O0"))) int
main (void)
{
#ifdef __AVX512VL__
  if (__builtin_cpu_supports ("avx512vl"))
#elif defined __AVX2__
  if (__builtin_cpu_supports ("avx2"))
#else
  if (__builtin_cpu_supports ("avx"))
#endif
    COMPARE (copy_some)
}

/* { dg-final { fired scalarize } } */
