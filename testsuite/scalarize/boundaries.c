/* Calls, returns, asm and volatile accesses get whole vectors.  */
/* { dg-options "-O2 -Wno-psabi" } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts } */

#include "support/check.h"

static volatile u32x4 port;

__attribute__ ((noipa)) u32x4
twist (u32x4 a, int n)
{
  return __builtin_shufflevector (a, a, 3, 0, 1, 2) + n;
}

TWICE (through, (u32x4 *v, int n),
  port = twist (v[0] * 5, n) ^ v[1];
  u32x4 a = port * 3;
  __asm__ ("" : "+m"(a));
  v[2] = a + 1;)

int
main (void)
{
  COMPARE (through)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { scan-remark "stays whole: the access is volatile" } } */
