/* A helper is not forced into its callers where GCC's inliner has a better reason
   to refuse than the size of the code.  */
/* { dg-options "-O2 -Wno-psabi -flive-patching=inline-only-static" } */
/* { dg-require-backend arm riscv } */

#include "support/check.h"

u8x16 state = { 1, 2 };
unsigned short key = 5;

static u8x16
twice (u8x16 a)
{
  return a + a;
}

u8x16
patchable (u8x16 a, u8x16 b)
{
  return a + b;
}

__attribute__ ((section (".text.placed"))) static u8x16
placed (u8x16 a)
{
  return a ^ a << 1;
}

void
use_placed (u8x16 *v)
{
  v[0] = placed (v[1]);
}

static u8x16
through_buffer (u8x16 a)
{
  volatile unsigned char buffer[65536];
  buffer[key] = a[0];
  a[1] = buffer[key];
  return a;
}

/* With that buffer in each of its frames, this would run out of stack.  */
__attribute__ ((noipa)) void
descend (int depth)
{
  if (depth > 0)
    descend (depth - 1);
  else
    state = through_buffer (state);
  __asm__ volatile ("");
}

int
main (void)
{
  descend (1000);
  state = twice (patchable (state, through_buffer (twice (state))));
  EXPECT (state[0] == 6 && state[1] == 6);
}

/* { dg-final { scan-remark-times "scalarize: marked for inlining" 1 } } */
/* { dg-final { scan-remark "not marked for inlining: -flive-patching" } } */
/* { dg-final { scan-remark "not marked for inlining: its callers would take on" } } */
/* { dg-final { scan-remark "not marked for inlining: it would leave the section" } } */
/* { dg-final { scan-assembler {(?:call|bl)\tpatchable} } } */
