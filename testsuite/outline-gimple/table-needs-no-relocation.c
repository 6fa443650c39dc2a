/* Position-independent code may run before it is relocated, so its tables hold
   distances.  A store through such an address is not taken for one to the table.  */
/* { dg-options "-Oz -fPIE" } */
/* { dg-require-backend i386 aarch64 arm riscv } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include "check.h"

#define DEFINE(k) static int cell##k; static NOIPA int scale##k(int x) { return x * (k + 2); }
EIGHT(DEFINE)
NOIPA int first_letter(const char *name) { return *name; }

#define STEP(k) cell##k = scale##k(first_letter(#k "th") - '0'); total += cell3;
NOIPA int steps(int total) { EIGHT(STEP) return total; }

int main(void) { CHECK(steps(1) == 1 + 5 * 15 && cell7 == 63); }

/* { dg-final { scan-assembler {-peepx\.addresses\.} } } */
/* { dg-final { scan-assembler-not {\.data\.rel} } } */
