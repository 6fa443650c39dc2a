/* A linker script may move a function to RAM by its section.  Its table lies in
   that section too, even if the function was inlined after the table was made.  */
/* { dg-options "-Oz" } */
/* { dg-each-options "" "-ffunction-sections" "-fno-toplevel-reorder" "-flto" "-g" } */
/* { dg-require-backend i386 aarch64 arm riscv } */

#include "check.h"

unsigned sum;
NOIPA void send(unsigned a, unsigned b, unsigned c) { sum = sum * 3 + a + b * c; }

#define ARGUMENTS(k) k * 37 % 251, k * k * 1021, k * 777 + 1
#define MANY(m) EIGHT(m) m(11) m(13) m(17) m(19) m(23) m(29) m(31) m(37) m(41) m(43) m(47) m(53) m(59) m(61) m(67) \
  m(71) m(73) m(79) m(83) m(89) m(97) m(101) m(103) m(107) m(109) m(113) m(127) m(131) m(137) m(139) m(149)
#define SEND(k) send(ARGUMENTS(k));
static void sequence(void) { MANY(SEND) }
NOIPA void start(void) { sequence(); sum++; }

#define ROW(k) { ARGUMENTS(k) },
volatile unsigned expected[][3] = { MANY(ROW) };

int main(void)
{
  start();
  const unsigned got = sum - 1;
  sum = 0;
  for (unsigned i = 0; i < sizeof expected / sizeof *expected; i++)
    send(expected[i][0], expected[i][1], expected[i][2]);
  CHECK(got == sum);
}

/* { dg-final { scan-remark {constants in a table, called in a loop} } } */
/* { dg-final { scan-assembler-not {\.rodata} } } */
