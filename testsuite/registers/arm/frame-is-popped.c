/* The pop must spare the registers that hold the result.
   { dg-each-options "-Oz -mcpu=cortex-m4" "-Os -mcpu=cortex-m4 -funwind-tables" }
   { dg-do compile }
   { dg-peepx disable=outline } */

void fill (int *);

int
one_word (int a)
{
  int value;
  fill (&value);
  return value + a;
}

long long
two_words (void)
{
  int value;
  fill (&value);
  return value;
}

/* { dg-final { scan-assembler {pop\t.r2, r3, r4, pc} } } */
/* { dg-final { scan-assembler-not {pop\t.r[01]} } } */
/* { dg-final { same-code-with-debug } } */
