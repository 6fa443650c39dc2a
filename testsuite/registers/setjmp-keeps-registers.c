/* { dg-options "-Oz" }
   { dg-require-backend arm riscv i386 aarch64 } */

#include <setjmp.h>

static jmp_buf state;

__attribute__ ((noipa)) void
leave (int code)
{
  longjmp (state, code);
}

int
main (void)
{
  volatile int turns = 0;
  if (setjmp (state) < 3)
    leave (++turns);
  return turns != 3;
}

/* { dg-final { scan-remark "kept GCC's registers: control may enter" } } */
