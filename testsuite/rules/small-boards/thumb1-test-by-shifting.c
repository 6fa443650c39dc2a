/* A sum of bytes is tested for zero by a shift.
   { dg-options "-Oz -mcpu=cortex-m0" }
   { dg-require-backend arm } */

int printf (const char *, ...);

__attribute__ ((noipa)) static int
note (int n)
{
  return n + 1;
}

__attribute__ ((noipa)) static int
test (const unsigned char *p)
{
  return (unsigned char) (p[0] + p[1]) ? note (1) + 2 : note (2) * 3;
}

int
main (void)
{
  for (int i = 0; i < 256; i++)
    {
      unsigned char bytes[2] = { i, 56 };
      printf ("%d", test (bytes));
    }
}

/* { dg-final { scan-remark "applied test-by-shifting " } } */
/* { dg-final { same-output-as-plain } } */
