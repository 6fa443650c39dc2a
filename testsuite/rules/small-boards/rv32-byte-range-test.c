/* A test of a byte's range needs no extension.
   { dg-options "-Oz -march=rv32imac -mabi=ilp32" }
   { dg-require-backend riscv } */

int printf (const char *, ...);

__attribute__ ((noipa)) static int
note (int n)
{
  return n + 1;
}

__attribute__ ((noipa)) static int
test (const unsigned char *p)
{
  return (unsigned char) (*p - '0') <= 9 ? note (1) + 2 : note (2) * 3;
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

/* { dg-final { scan-remark "applied byte-range-test " } } */
/* { dg-final { same-output-as-plain } } */
