/* Without SSE, x86 still has vectors of two bytes.  Words hold more.  */
/* { dg-options "-O2 -mgeneral-regs-only" } */
/* { dg-require-backend i386 } */

#include "support/check.h"

TWICE (mix, (u8x16 * v, int), v[0] = (v[1] ^ v[2]) + (v[3] & v[4]);)

int
main (void)
{
  COMPARE (mix)
}

/* { dg-final { scan-remark "into words" } } */
/* { dg-final { scan-remark-not "narrower vectors" } } */
