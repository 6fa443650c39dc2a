/* The scalar form of each SSE intrinsic computes what the instruction does.  */
/* { dg-options "-O2 -msse4.1" } */
/* { dg-require-backend i386 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-builtins } */

#include <smmintrin.h>

#define INTRINSICS(X) \
  X (test_min_ps, __m128, _mm_min_ps (a, b)) \
  X (test_max_ps, __m128, _mm_max_ps (a, b)) \
  X (test_and_ps, __m128, _mm_and_ps (a, b)) \
  X (test_andnot_ps, __m128, _mm_andnot_ps (a, b)) \
  X (test_or_ps, __m128, _mm_or_ps (a, b)) \
  X (test_xor_ps, __m128, _mm_xor_ps (a, b)) \
  X (test_cmpeq_ps, __m128, _mm_cmpeq_ps (a, b)) \
  X (test_cmpneq_ps, __m128, _mm_cmpneq_ps (a, b)) \
  X (test_cmplt_ps, __m128, _mm_cmplt_ps (a, b)) \
  X (test_cmple_ps, __m128, _mm_cmple_ps (a, b)) \
  X (test_cmpgt_ps, __m128, _mm_cmpgt_ps (a, b)) \
  X (test_cmpge_ps, __m128, _mm_cmpge_ps (a, b)) \
  X (test_cmpnlt_ps, __m128, _mm_cmpnlt_ps (a, b)) \
  X (test_cmpnle_ps, __m128, _mm_cmpnle_ps (a, b)) \
  X (test_cmpngt_ps, __m128, _mm_cmpngt_ps (a, b)) \
  X (test_cmpnge_ps, __m128, _mm_cmpnge_ps (a, b)) \
  X (test_cmpord_ps, __m128, _mm_cmpord_ps (a, b)) \
  X (test_cmpunord_ps, __m128, _mm_cmpunord_ps (a, b)) \
  X (test_min_pd, __m128d, _mm_min_pd (a, b)) \
  X (test_sqrt_ps, __m128, CANONICAL (__m128, _mm_sqrt_ps (a))) \
  X (test_blendv_ps, __m128, _mm_blendv_ps (a, b, c)) \
  X (test_cvttps, __m128, _mm_cvttps_epi32 (a)) \
  X (test_cvtepi32, __m128i, _mm_cvtepi32_ps (a)) \
  X (test_blendv_epi8, __m128i, _mm_blendv_epi8 (a, b, c)) \
  X (test_abs_epi8, __m128i, _mm_abs_epi8 (a)) \
  X (test_andnot_si128, __m128i, _mm_andnot_si128 (a, b)) \
  X (test_sign_epi16, __m128i, _mm_sign_epi16 (a, b)) \
  X (test_min_epi8, __m128i, _mm_min_epi8 (a, b)) \
  X (test_max_epi32, __m128i, _mm_max_epi32 (a, b)) \
  X (test_min_epu16, __m128i, _mm_min_epu16 (a, b)) \
  X (test_max_epu8, __m128i, _mm_max_epu8 (a, b)) \
  X (test_adds_epi8, __m128i, _mm_adds_epi8 (a, b)) \
  X (test_adds_epi16, __m128i, _mm_adds_epi16 (a, b)) \
  X (test_subs_epi16, __m128i, _mm_subs_epi16 (a, b)) \
  X (test_adds_epu8, __m128i, _mm_adds_epu8 (a, b)) \
  X (test_subs_epu16, __m128i, _mm_subs_epu16 (a, b)) \
  X (test_avg_epu8, __m128i, _mm_avg_epu8 (a, b)) \
  X (test_mulhi_epi16, __m128i, _mm_mulhi_epi16 (a, b)) \
  X (test_mulhi_epu16, __m128i, _mm_mulhi_epu16 (a, b)) \
  X (test_mulhrs_epi16, __m128i, _mm_mulhrs_epi16 (a, b)) \
  X (test_slli_epi16, __m128i, _mm_slli_epi16 (a, n * 2)) \
  X (test_srli_epi32, __m128i, _mm_srli_epi32 (a, n * 2)) \
  X (test_srai_epi16, __m128i, _mm_srai_epi16 (a, n * 2)) \
  X (test_slli_epi64, __m128i, _mm_slli_epi64 (a, n * 2))

#include "support/intrinsics.h"

/* { dg-final { fired scalarize } } */
