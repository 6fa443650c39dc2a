/* The indices of a gather or a scatter may lead out of the object that its base
   points to.  */
/* { dg-options "-O2 -Wno-psabi" } */
/* { dg-require-backend i386 } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-builtins } */

#include "support/check.h"

VECTOR (s64x2, long long, 2);

long long near[2] = { 1, 2 }, far[2] = { 3, 4 };

__attribute__ ((noipa, target ("avx512vl"))) long long
gather (long long distance)
{
  const s64x2 all = { -1, -1 };
  far[0] = 9;
  s64x2 read = __builtin_ia32_gatherdiv2di (all, near, (s64x2){ distance, 8 }, all, 1);
  far[0] = 0;
  return read[0] * 10 + read[1];
}

__attribute__ ((noipa, target ("avx512vl"))) long long
scatter (long long distance)
{
  far[0] = 0;
  __builtin_ia32_scatterdiv2di (near, 3, (s64x2){ distance, 8 }, (s64x2){ 7, 8 }, 1);
  return far[0] * 10 + near[1];
}

__attribute__ ((noipa, target ("avx512vl"))) long long
by_addresses (long long a, long long b)
{
  const s64x2 all = { -1, -1 };
  s64x2 addresses = { (__INTPTR_TYPE__) &a, (__INTPTR_TYPE__) &b };
  s64x2 read = __builtin_ia32_gatherdiv2di (all, 0, addresses, all, 1);
  __builtin_ia32_scatterdiv2di (0, 3, addresses, read + 1, 1);
  return a * 10 + b;
}

int
main (void)
{
  long long distance = (__INTPTR_TYPE__) far - (__INTPTR_TYPE__) near;
  if (!__builtin_cpu_supports ("avx512vl"))
    return 0;
  EXPECT (gather (distance) == 92);
  EXPECT (scatter (distance) == 78);
  EXPECT (by_addresses (3, 5) == 46);
}

/* { dg-final { fired scalarize } } */
