/* AArch64's floating-point intrinsics and their scalar forms agree.  */
/* { dg-options -O2 } */
/* { dg-require-backend aarch64 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-builtins } */

#include <arm_neon.h>

#define INTRINSICS(X) \
  X (test_vsqrt, float32x4_t, CANONICAL (float32x4_t, vsqrtq_f32 (a))) \
  X (test_vabs, float32x4_t, CANONICAL (float32x4_t, vabsq_f32 (a))) \
  X (test_vfma, float32x4_t, CANONICAL (float32x4_t, vfmaq_f32 (a, b, c))) \
  X (test_vfms, float32x4_t, CANONICAL (float32x4_t, vfmsq_f32 (a, b, c))) \
  X (test_vmin, float32x4_t, CANONICAL (float32x4_t, vminq_f32 (a, b))) \
  X (test_vmax, float32x4_t, CANONICAL (float32x4_t, vmaxq_f32 (a, b))) \
  X (test_vrndm, float32x4_t, CANONICAL (float32x4_t, vrndmq_f32 (a))) \
  X (test_vrndp, float32x4_t, CANONICAL (float32x4_t, vrndpq_f32 (a))) \
  X (test_vrnd, float32x4_t, CANONICAL (float32x4_t, vrndq_f32 (a))) \
  X (test_vrnda, float32x4_t, CANONICAL (float32x4_t, vrndaq_f32 (a))) \
  X (test_to_integer, float32x4_t, vcvtq_s32_f32 (a)) \
  X (test_from_signed, int32x4_t, vcvtq_f32_s32 (a)) \
  X (test_from_unsigned, uint32x4_t, vcvtq_f32_u32 (a)) \
  X (test_to_double, float32x2_t, CANONICAL (float64x2_t, vcvt_f64_f32 (a))) \
  X (test_to_float, float64x2_t, CANONICAL (float32x2_t, vcvt_f32_f64 (a)))

#include "support/intrinsics.h"

/* { dg-final { fired scalarize } } */
