/* Narrow lanes share a word where that is cheaper, and no carry or sign leaves
   its lane.  */
/* { dg-options -O2 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

#define TRICKS(T)                                                              \
  TWICE (tricks_##T, (T *v, int n),                                            \
    T a = v[0], b = v[1];                                                      \
    v[2] = a ^ b, v[3] = (a >> 3) ^ b, v[4] = (b >> 1) | a;                    \
    v[5] = a & (T) (a == b), v[6] = b & (T) (a != b);                          \
    v[7] = a & (T) (a < b), v[8] = a | (T) (a <= b);                           \
    v[9] = b ^ (T) (a > b), v[10] = b & (T) (a >= 5);)
TRICKS (u8x16)
TRICKS (s8x16)
TRICKS (u16x8)
TRICKS (s16x8)

TWICE (sums, (u8x16 *v, int n),
  v[2] = v[0] + v[1], v[3] = v[0] - v[1], v[4] = -v[0] ^ v[1] << 5;
  v[5] = __builtin_shufflevector (v[0], v[1], 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18);)

int
main (void)
{
  COMPARE (tricks_u8x16) COMPARE (tricks_s8x16)
  COMPARE (tricks_u16x8) COMPARE (tricks_s16x8) COMPARE (sums)
}

/* { dg-final { scan-remark "into words" } } */
