/* { dg-each-options "-Oz" "-Os" "-Oz -fno-omit-frame-pointer" }
   { dg-peepx disable=outline,constants,rules,settings } */

#include "crowded.h"

int printf (const char *, ...);

int
main (void)
{
  printf ("%u\n", exercise ());
  return 0;
}

/* { dg-final { scan-remark "registers: chose other registers" on arm riscv } } */
/* { dg-final { smaller-than-plain on arm riscv } } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */
