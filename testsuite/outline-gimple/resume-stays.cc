/* Unwinding resumes from the frame that ran the clean-up.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#include "check.h"

volatile int trail;
NOIPA void fail(int x) { throw x; }
struct guard { __attribute__((always_inline)) ~guard() { trail = trail * 10 + 1; } };

NOIPA void first() { guard g; fail(1); }
NOIPA void second() { trail += 2; guard g; fail(2); }

int main()
{
  try { first(); } catch (int x) { CHECK(x == 1 && trail == 1); }
  try { second(); } catch (int x) { CHECK(x == 2 && trail == 31); }
}

/* { dg-final { fired outline } } */
/* { dg-final { scan-assembler {_Unwind_Resume.*_Unwind_Resume} on i386 aarch64 riscv } } */
