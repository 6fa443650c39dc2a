/* A flag that the user has given stays as it is, at link time too.  */
/* { dg-each-options "-Oz -fmove-loop-invariants" "-Oz -DPRAGMA" "-Oz -DPRAGMA -flto" } */
/* { dg-require-backend arm riscv i386 aarch64 } */

#ifdef PRAGMA
#pragma GCC optimize ("move-loop-invariants")
#endif
#include "inputs/fill.h"

int
main (void)
{
  return fill (1) != 1000 + 77777 + 333333;
}

/* { dg-final { fired settings } } */
/* { dg-final { scan-remark-not "-fno-move-loop-invariants" } } */
