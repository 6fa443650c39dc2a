/* A helper that costs less than passing its vectors is inlined, unless its author
   forbids it.  */
/* { dg-options "-Oz -Wno-psabi" } */
/* { dg-require-backend arm riscv } */

#include "support/check.h"

static f32x4
turn (f32x4 a, f32x4 b)
{
  return __builtin_shufflevector (a, a, 1, 2, 0, 3) * b
         - __builtin_shufflevector (b, b, 2, 0, 1, 3) * __builtin_shufflevector (a, b, 2, 0, 5, 3);
}

__attribute__ ((noinline)) static f32x4
kept (f32x4 a)
{
  return a + a;
}

f32x4 first = { 1, 2, 3, 4 }, second = { 5, 6, 7, 8 };

int
main (void)
{
  EXPECT (turn (first, second)[0] == -11 && turn (second, first)[1] == 9);
  EXPECT (turn (first, kept (first))[2] == -10);
}

/* { dg-final { scan-remark-times "marked for inlining" 1 } } */
/* { dg-final { scan-assembler-not {turn} } } */
/* { dg-final { scan-assembler {kept} } } */
