/* -Os takes no flag that makes a program execute more.  */
/* { dg-do compile } */
/* { dg-options "-Os" } */
/* { dg-require-backend arm riscv i386 aarch64 } */

#include "inputs/fill.h"

/* { dg-final { fired settings } } */
/* { dg-final { scan-remark-not "-fno-move-loop-invariants" } } */
