/* Each form of body computes what the copies did, and saves bytes.  */
/* { dg-each-options "-Oz" "-Os -fno-omit-frame-pointer -fasynchronous-unwind-tables" "-Oz -ffunction-sections -Wl,--gc-sections" "-Oz -g -fverbose-asm" } */
/* { dg-peepx disable=outline-early,outline-late,registers } */
/* { dg-final { scan-remark "call of peepx.outlined" } } */
/* { dg-final { scan-remark "jump to peepx.outlined" on i386 aarch64 riscv } } */
/* { dg-final { scan-assembler {\.size\s+peepx\.outlined\.0\.\w{8},} } } */
/* { dg-final { same-code-with-debug } } */

#include "forms.h"

int
main (void)
{
  /* Often enough for a profile to find it hot.  */
  for (unsigned i = 0; i < 100; i++)
    run_forms (i);
  cell[0] = cell[1] = cell[2] = cell[3] = 0;
  return run_forms (12345) != 170682905u;
}
