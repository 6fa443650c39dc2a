/* What raises no exception for a quiet NaN as a vector raises none as lanes.  */
/* { dg-each-options -O2 -Os } */
/* { dg-require-hosted "" } */
/* { dg-peepx scalarize=all } */

#include "support/check.h"

#include <fenv.h>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

__attribute__ ((noipa)) void
compare (const f32x4 *in, s32x4 *out)
{
  s32x4 same = in[0] == in[1];
  out[0] = (same & (s32x4) in[0]) | (~same & (s32x4) in[1]);
  out[1] = in[0] != in[1];
#ifdef __aarch64__
  out[2] = (s32x4) vminq_f32 (in[0], in[1]);
  out[3] = (s32x4) vmaxq_f32 (in[0], in[1]);
#endif
}

int
main (void)
{
  static const f32x4 in[] = {
    { __builtin_nanf (""), 1, __builtin_inff (), __FLT_MAX__ },
    { 2, __builtin_nanf (""), -__builtin_inff (), __FLT_MAX__ },
  };
  s32x4 out[4];
  feclearexcept (FE_ALL_EXCEPT);
  compare (in, out);
  EXPECT (!fetestexcept (FE_ALL_EXCEPT));
  EXPECT (out[1][0] == -1 && out[1][3] == 0);
}

/* { dg-final { fired scalarize } } */
