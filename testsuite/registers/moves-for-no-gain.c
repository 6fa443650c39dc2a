/* Under stress the search keeps every change that loses nothing.
   { dg-each-options "-Oz" "-Os -fno-ipa-ra" "-Oz -flto" "-Oz -fexceptions -fnon-call-exceptions" }
   { dg-peepx stress registers-rounds=20 } */

#include "crowded.h"

int printf (const char *, ...);

int
main (void)
{
  printf ("%u\n", exercise ());
  return 0;
}

/* { dg-final { scan-remark "registers: chose other registers" on arm riscv i386 aarch64 } } */
/* { dg-final { same-output-as-plain } } */
