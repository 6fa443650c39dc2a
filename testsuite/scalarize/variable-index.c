/* Shuffle indices count modulo the number of lanes, and a variable insert
   changes one lane of one copy.  */
/* { dg-each-options -O2 -Os } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

TWICE (shuffles, (s32x4 *v, int n),
  s32x4 a = v[0], b = v[1], mask = v[2];
  v[3] = __builtin_shuffle (a, mask);
  v[4] = __builtin_shuffle (a, b, mask);
  v[5] = (s32x4) __builtin_shuffle ((s8x16) a, (s8x16) b, (s8x16) mask);
  v[6] = __builtin_shuffle (a, b, (s32x4) { -1, 8, 13, -6 });
  v[7] = __builtin_shuffle ((s32x4) { 3, 1, 4, 9 }, mask);)

/* One input changes round the loop, and the other does not.  */
TWICE (tables, (u8x16 *v, int n),
  u8x16 fixed = v[0] + 1, moving = v[1];
  for (int i = 0; i < n % 8; i++)
    moving = __builtin_shuffle (fixed, moving, v[2 + i]);
  v[1] = moving;)

TWICE (inserts, (s32x4 *v, int n),
  int i = n & 3, j = n >> 2 & 3;
  s32x4 a = v[0] ^ v[1], old = a;
  a[i] = old[j] ^ 1;
  a[a[3] & 3] = i;
  v[3] = a, v[4] = old;
  s8x16 bytes = (s8x16) a;
  bytes[4 * i + j] = -2;
  v[5] = (s32x4) bytes;)

int
main (void)
{
  COMPARE (shuffles) COMPARE (tables) COMPARE (inserts)
}

/* { dg-final { scan-remark "turned variable subscripts" } } */
