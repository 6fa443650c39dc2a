/* To simplify a division GCC asks whether a lane can be negative, and looks
   through a PHI whose arguments are not there yet.  */
/* { dg-options -O2 } */
/* { dg-peepx scalarize=all } */

#include "support/check.h"

TWICE (halve, (s32x4 *v, int n),
  s32x4 a = v[0] & 0xffff;
  for (int i = 0; i < n % 5; i++)
    a = a % 8 + a / 2 - (v[1] & 0xfffff);
  v[2] = a;)

int
main (void)
{
  COMPARE (halve)
}

/* { dg-final { fired scalarize } } */
