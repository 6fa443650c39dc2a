/* The search finds smaller code that does the same.  */
/* { dg-each-options "-Oz" "-Oz -ffunction-sections" } */
/* { dg-peepx effort=1 } */
/* { dg-require-backend arm riscv i386 aarch64 } */

#include <stdio.h>

#include "inputs/parser.c"

int
main (void)
{
  static unsigned char bytes[400];
  for (int i = 0; i < 400; i++)
    bytes[i] = i * i % 13;
  struct reader from = { bytes, 0 };
  printf ("%ld\n", parse (&from, 1, 2, 3));
  return 0;
}

/* { dg-final { scan-remark "settings: inlined into its callers" } } */
/* { dg-final { smaller-than-plain } } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */
