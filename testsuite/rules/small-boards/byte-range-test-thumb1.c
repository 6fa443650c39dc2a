/* A test of a byte's range needs no extension.
   { dg-options "-Oz -mcpu=cortex-m0" }
   { dg-require-backend arm } */

int printf (const char *, ...);

__attribute__ ((noipa)) static int
note (int n)
{
  return n + 1;
}

__attribute__ ((noipa)) static int
test (unsigned char c)
{
  return c != 0 && c != 255 ? note (c) + 2 : note (2) * 3;
}

int
main (void)
{
  for (int i = 0; i < 256; i++)
    printf ("%d ", test (i));
}

/* { dg-final { scan-remark "applied byte-range-test-thumb1 " } } */
/* { dg-final { same-output-as-plain } } */
