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

/* { dg-final { scan-remark "registers: chose other registers" on riscv } } */
/* { dg-final { smaller-than-plain on riscv } } */
/* { dg-final { fired registers on arm } } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */
