/* A shuffle that reverses the bytes of a word takes one instruction.  */
/* { dg-each-options -O2 -Oz } */
/* { dg-no-vectors "" } */
/* { dg-require-backend i386 arm aarch64 } */

#include "support/check.h"

TWICE (reverse, (u8x16 * v, int),
       v[0] = v[3] + __builtin_shufflevector (v[1], v[2], 31, 30, 29, 28, 27, 26, 25, 24,
                                              7, 6, 5, 4, 3, 2, 1, 0);)
TWICE (reverse_short, (u8x4 * v, int), v[0] = v[2] + __builtin_shufflevector (v[1], v[1], 3, 2, 1, 0);)
/* These run backwards too, but from one word into another.  */
TWICE (straddle, (u8x16 * v, int),
       v[0] = v[3] ^ __builtin_shufflevector (v[1], v[2], 8, 7, 6, 5, 4, 3, 2, 1,
                                              21, 20, 19, 18, 17, 16, 15, 14);)

int
main (void)
{
  COMPARE (reverse) COMPARE (reverse_short) COMPARE (straddle)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { scan-assembler {\nreverse:(?:(?!\.size).)*\t(?:bswap|rev)\t} } } */
/* { dg-final { scan-assembler-not {\nreverse_short:(?:(?!\.size).)*\tstrb\t} } } */
