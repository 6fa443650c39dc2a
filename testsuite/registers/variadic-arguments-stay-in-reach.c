/* The list is the function's only local, and all that it points to lies in the
   caller's frame.
   { dg-options "-Oz -msave-restore" }
   { dg-require-backend riscv } */

#include <stdarg.h>

__attribute__ ((noipa)) int
sum (int count, va_list rest)
{
  int total = 0;
  while (count--)
    total = total * 10 + va_arg (rest, int);
  return total;
}

int result;

__attribute__ ((noipa)) void
keep (int count, va_list rest)
{
  result = sum (count, rest);
}

__attribute__ ((noipa)) void
eight (int a, int b, int c, int d, int e, int f, int g, int count, ...)
{
  va_list rest;
  va_start (rest, count);
  keep (count, rest);
  va_end (rest);
}

int
main (void)
{
  eight (0, 0, 0, 0, 0, 0, 0, 3, 1, 2, 3);
  return result != 123;
}

/* { dg-final { scan-remark "registers: kept the contents of the frame" } } */
