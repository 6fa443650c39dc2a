/* Vector code for which GCC needs no branch gets none.  The first part has no
   branch in its source; scalarize.exp compiles it for other processors too.  */
/* { dg-each-options -O2 -Os } */
/* { dg-options "-Wall -Wextra -Wno-unused-parameter" } */
/* { dg-peepx disable=outline } */
/* { dg-parts 2 } */
/* { dg-no-vectors "" } */

#include "support/vectors.h"

VECTOR (s16x2, short, 2);
VECTOR (s32x2, int, 2);
VECTOR (u32x2, unsigned, 2);
VECTOR (s64x2, long long, 2);

#define BLEND(V, test, x, y) (((V) (test) & (x)) | (~(V) (test) & (y)))

#define KERNELS_OF(X, V)                                                       \
  X (V, scan, v[3] |= v[2] & (V) (v[0] == v[1]))                               \
  X (V, splat, V w = (V){ 0 } + (__typeof__ (w[0])) n; V m = (V) (v[0] == w);  \
     v[3] = (v[1] & m) | v[3], v[4] = (v[2] & m) | v[4])                       \
  X (V, step, v[2] = BLEND (V, v[0] > v[1], (v[2] >> 1) + 1, v[2] >> 1))       \
  X (V, constants, v[2] = BLEND (V, v[0] > v[1], 5, 4))                        \
  X (V, masks, v[3] = (V) (v[0] <= v[1]), v[4] = (V) (v[0] != v[2]))           \
  X (V, blend, v[4] = BLEND (V, v[0] > v[1], v[2], v[3]))                      \
  X (V, minimum, v[2] = BLEND (V, v[0] < v[1], v[0], v[1]))                    \
  X (V, absolute, v[1] = BLEND (V, v[0] >> 1 <= 0, -(v[0] >> 1), v[0] >> 1))   \
  X (V, clamp, V t = BLEND (V, v[0] > 100, 100, v[0]);                         \
     v[1] = BLEND (V, t < 3, 3, t))                                            \
  X (V, reduce, v[2] = (v[0] >> 2) - ((V) (v[0] >= v[1]) & (v[1] >> 2)))       \
  X (V, subscript, V t = v[0] ^ v[1]; t[n & 1] = t[n >> 1 & 1] >> 1;           \
     v[2] = t ^ v[0])                                                          \
  X (V, shuffle, v[2] = __builtin_shuffle (v[0], v[1]))

#define SATURATING(X, V)                                                       \
  X (V, add, V t = v[0] + v[1]; v[2] = t | (V) (t < v[0]))                     \
  X (V, subtract, v[2] = (v[0] - v[1]) & ~(V) (v[0] < v[1]))

#define KERNELS(X)                                                             \
  KERNELS_OF (X, s8x4) KERNELS_OF (X, s16x2) KERNELS_OF (X, s32x2)             \
  KERNELS_OF (X, u32x2) KERNELS_OF (X, s64x2) KERNELS_OF (X, u64x2)            \
  SATURATING (X, u8x4) SATURATING (X, u32x2) SATURATING (X, u64x2)

#if PART == 1

#define DEFINE(V, name, ...) void name##_##V (V *v, int n) { __VA_ARGS__; }
KERNELS (DEFINE)

#if defined __riscv_flen || defined __ARM_FP || defined __SSE2__
VECTOR (f32x16, float, 16);
void
blend_floats (f32x16 *v, u32x16 *w)
{
  v[2] = (f32x16) BLEND (u32x16, v[0] < v[1], (u32x16) v[0], (u32x16) v[1]);
  v[3] = (f32x16) BLEND (u32x16, w[0] == w[1], (u32x16) v[4], (u32x16) v[5]);
  w[2] &= (u32x16) (v[4] != v[5]);
}
#endif

#else

#include "support/check.h"

#define DEFINE(V, name, ...)                                                   \
  void name##_##V (V *, int);                                                  \
  __attribute__ ((noipa, optimize ("O0"))) static void name##_##V##_ref (      \
      V *v, int n)                                                             \
  {                                                                            \
    __VA_ARGS__;                                                               \
  }
KERNELS (DEFINE)

__attribute__ ((optimize ("O0"))) int
main (void)
{
#define RUN(V, name, ...) COMPARE (name##_##V)
  KERNELS (RUN)
  return 0;
}

#endif

/* { dg-final { fired scalarize } } */
/* { dg-final { no-new-branch } } */
