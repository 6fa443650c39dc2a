/* NEON divides by a constant with shifts, although it has none by a scalar.  */
/* { dg-do compile } */
/* { dg-options "-O2 -march=armv7-a+simd -mfpu=neon -mfloat-abi=hard" } */
/* { dg-require-backend arm } */
/* { dg-require-hosted "" } */
/* { dg-peepx disable=rules } */

#include "support/check.h"

void
remainders (s32x4 *v)
{
  v[0] = v[1] % 8 + v[2];
}

/* { dg-final { not-fired scalarize } } */
/* { dg-final { same-code-as-plain } } */
