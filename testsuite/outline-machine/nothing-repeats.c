/* Without a body to gain, even the order of instructions stays.  */
/* { dg-each-options "-Oz" "-Oz -g" "-Os -fno-asynchronous-unwind-tables -fno-unwind-tables" } */
/* { dg-peepx disable=rules,outline-early,outline-late } */
/* { dg-do compile } */
/* { dg-final { scan-assembler-not {peepx\.outlined|\.LCFI} } } */
/* { dg-final { not-fired outline-machine } } */

int work (int, int);

int
twice (int a, int b)
{
  return work (a, b) * a + work (b, 3) * b;
}
