/* -ftrapv applies to operators, but intrinsics wrap as their instructions do.  */
/* { dg-options "-O2 -mssse3 -ftrapv" } */
/* { dg-require-backend i386 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-builtins } */

#include "support/check.h"

__attribute__ ((noipa)) s32x4
magnitude (s32x4 a)
{
  return __builtin_ia32_pabsd128 (a);
}

__attribute__ ((noipa)) s32x4
times_sign (s32x4 a, s32x4 b)
{
  return __builtin_ia32_psignd128 (a, b);
}

__attribute__ ((noipa)) s32x4
sum (s32x4 a, s32x4 b)
{
  return a + b;
}

/* The last step of the test overflows, and libgcc then calls this.  */
static volatile int must_trap;

void
abort (void)
{
  __builtin__Exit (!must_trap);
}

int
main (void)
{
  const int least = -__INT_MAX__ - 1;
  s32x4 a = { least, -2, 3, 0 };
  EXPECT (magnitude (a)[0] == least && magnitude (a)[1] == 2);
  EXPECT (times_sign (a, a)[0] == least && times_sign (a, a)[1] == 2);
  must_trap = 1;
  sum (a, a);
  return 1;
}

/* { dg-final { fired scalarize } } */
