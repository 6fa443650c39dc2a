/* Code in RAM that called no library function, in flash, still calls none.  */
/* { dg-do compile } */
/* { dg-options "-Os" } */
/* { dg-peepx stress } */

#include "check.h"

volatile unsigned long long wide[2];
volatile int v[8];
#define FUNCTION(k) \
  __attribute__((section(".ramfunc"))) void step##k(int x, void *to, void *from) { \
    v[1] = v[2] + x; v[3] = v[4] - k; wide[0] = wide[1] << (k + 1); v[5] = v[6] ^ x; \
    __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), 4); \
    v[7] = v[0] - x; v[2] = v[1] | x; }
EIGHT(FUNCTION)

/* { dg-final { fired outline-late } } */
/* { dg-final { scan-assembler-not {memcpy|__aeabi_llsl|__ashldi3} } } */
