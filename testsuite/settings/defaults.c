/* By default GCC's own flags are changed.  */
/* { dg-each-options "-Oz" "-Oz -flto" "-Oz -g -ffunction-sections" } */
/* { dg-require-backend arm riscv i386 aarch64 } */

#include "inputs/fill.h"

int
main (void)
{
  return fill (5) != 5 * (1000 + 77777 + 333333);
}

/* { dg-final { scan-remark "settings: the unit is compiled with .*-fno-move-loop-invariants" } } */
