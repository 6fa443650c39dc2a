/* With frame pointers, a body that calls a function makes a frame record: in a
   tail, the call would hide the function that jumped there.  */
/* { dg-options "-Oz -fno-omit-frame-pointer" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend i386 aarch64 riscv } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {\npeepx\.outlined\.[^:\n]+:\n((?!\t\.size|\tpushq\t%rbp|\tstp\tx29|\ts[dw]\ts0)[^\n]*\n)*\t(call|bl)\tmix} } } */

#include "forms.h"

int
main (void)
{
  return run_forms (12345) != 170682905u;
}
