/* The scalar form of each NEON intrinsic computes what the instruction does.  */
/* { dg-options -O2 } */
/* { dg-require-backend aarch64 arm } */
/* { dg-require-hosted "" } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-builtins } */

#ifdef __arm__
#pragma GCC target "fpu=neon"
#endif
#include <arm_neon.h>

#define INTRINSICS(X) \
  X (test_vmin_s, int16x8_t, vminq_s16 (a, b)) \
  X (test_vmin_u, uint8x16_t, vminq_u8 (a, b)) \
  X (test_vmax_s, int16x8_t, vmaxq_s16 (a, b)) \
  X (test_vmax_u, uint8x16_t, vmaxq_u8 (a, b)) \
  X (test_vqadd_s, int16x8_t, vqaddq_s16 (a, b)) \
  X (test_vqadd_u, uint8x16_t, vqaddq_u8 (a, b)) \
  X (test_vqsub_s, int16x8_t, vqsubq_s16 (a, b)) \
  X (test_vqsub_u, uint8x16_t, vqsubq_u8 (a, b)) \
  X (test_vhadd_s, int16x8_t, vhaddq_s16 (a, b)) \
  X (test_vhadd_u, uint8x16_t, vhaddq_u8 (a, b)) \
  X (test_vrhadd_s, int16x8_t, vrhaddq_s16 (a, b)) \
  X (test_vrhadd_u, uint8x16_t, vrhaddq_u8 (a, b)) \
  X (test_vabd_s, int16x8_t, vabdq_s16 (a, b)) \
  X (test_vabd_u, uint8x16_t, vabdq_u8 (a, b)) \
  X (test_vaddl_s, int16x4_t, vaddl_s16 (a, b)) \
  X (test_vaddl_u, uint8x8_t, vaddl_u8 (a, b)) \
  X (test_vsubl_s, int16x4_t, vsubl_s16 (a, b)) \
  X (test_vsubl_u, uint8x8_t, vsubl_u8 (a, b)) \
  X (test_vmull_s, int16x4_t, vmull_s16 (a, b)) \
  X (test_vmull_u, uint8x8_t, vmull_u8 (a, b)) \
  X (test_vmovl_s, int8x8_t, vmovl_s8 (a)) \
  X (test_vmovl_u, uint16x4_t, vmovl_u16 (a)) \
  X (test_vmovn, int32x4_t, vmovn_s32 (a)) \
  X (test_vqmovn_s, int16x8_t, vqmovn_s16 (a)) \
  X (test_vqmovn_u, uint32x4_t, vqmovn_u32 (a)) \
  X (test_vqmovun, int16x8_t, vqmovun_s16 (a)) \
  X (test_vbsl, uint32x4_t, vbslq_u32 (a, b, c)) \
  X (test_vabs, int8x16_t, vabsq_s8 (a)) \
  X (test_vclz, uint16x8_t, vclzq_u16 (a)) \
  X (test_vcnt, uint8x8_t, vcnt_u8 (a)) \
  X (test_vshl_n, int16x8_t, vshlq_n_s16 (a, 3)) \
  X (test_vshr_s, int16x8_t, vshrq_n_s16 (a, 16)) \
  X (test_vshr_u, uint32x4_t, vshrq_n_u32 (a, 5))

#include "support/intrinsics.h"

/* { dg-final { fired scalarize } } */
