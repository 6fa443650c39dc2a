/* Such a callee comes back by an indirect jump, to a landing pad behind its call.  */
/* { dg-do compile } */
/* { dg-options "-Os -fcf-protection" } */
/* { dg-require-backend i386 } */
/* { dg-peepx stress disable=outline-machine } */

#include "check.h"

int swap(void) __attribute__((indirect_return)), side(int);
#define FUNCTION(k) long step##k(long x) { side(8888); side(9999); swap(); return k % 2 ? x / (k + 2) : x << k; }
EIGHT(FUNCTION)

/* { dg-final { fired outline } } */
/* { dg-final { scan-assembler-not {jmp\tswap} } } */
