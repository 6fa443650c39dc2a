/* Results that came back through memory would give the caller a canary, and the
   program a reference to __stack_chk_fail.  */
/* { dg-do compile } */
/* { dg-options "-Os -fstack-protector-strong" } */
/* { dg-peepx stress } */

#include "check.h"

volatile int v[8];
#define FUNCTION(k) \
  void step##k(int x) { int a = v[0] + x, b = v[1] - x, c = v[2] ^ x, d = v[3] | x; __asm__ volatile ("# " #k :: "r"(a), "r"(b), "r"(c), "r"(d)); }
EIGHT(FUNCTION)

/* { dg-final { fired outline-late } } */
/* { dg-final { scan-assembler-not {__stack_chk_fail} } } */
