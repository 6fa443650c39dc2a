/* The linker may reach a body through a veneer, which jumps through a register.  */
/* { dg-do compile } */
/* { dg-options "-Os -mbranch-protection=bti -fno-asynchronous-unwind-tables -fno-unwind-tables" } */
/* { dg-require-backend aarch64 } */
/* { dg-peepx stress disable=outline-machine } */

#include "check.h"

volatile int v[8];
#define FUNCTION(k) void step##k(int x) { v[1] = v[2] + x; v[3] = v[4] - k; v[5] ^= x; }
EIGHT(FUNCTION)

/* { dg-final { fired outline } } */
/* { dg-final { scan-assembler-not {\npeepx\.shared[^:\s]*:\n(?!\thint\t34|\tbti)} } } */
