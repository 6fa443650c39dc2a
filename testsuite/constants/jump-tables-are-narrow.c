/* { dg-each-options "-Oz" "-Os -ffunction-sections" "-Oz -fPIC" "-Oz -flto" } */

int printf (const char *, ...);

__attribute__ ((noipa)) static int
step (int n)
{
  return n * 3 + 1;
}

#define CASES(n)                                                               \
  case n:                                                                      \
    return step (y + n) ^ y;                                                   \
  case n + 1:                                                                  \
    y = step (y * (n + 2));                                                    \
  case n + 2:                                                                  \
    y -= step (n);                                                             \
    break;
#define ALL_CASES CASES (0) CASES (3) CASES (7) CASES (10) CASES (14) CASES (18)

__attribute__ ((noipa)) static int
by_int (int x, int y)
{
  switch (x)
    {
      ALL_CASES
    }
  return y + x;
}

/* The scaled index has another use, and must stay as it is.  */
__attribute__ ((noipa)) static int
by_shared_index (unsigned long x, const int *cells)
{
  if (x > 20)
    return 0;
  int y = cells[x];
  switch (x)
    {
      ALL_CASES
    }
  return y + cells[x + 1];
}

/* With no check of the range, the lowest case may go into the address.  */
__attribute__ ((noipa)) static int
without_default (long x, int y)
{
  switch (x)
    {
      CASES (10) CASES (13) CASES (16) CASES (19) CASES (22) CASES (25)
    default:
      __builtin_unreachable ();
    }
  return y;
}

int
main (void)
{
  int cells[24];
  for (int i = 0; i < 24; i++)
    cells[i] = step (i);
  for (int i = 10; i < 28; i++)
    printf ("%d\n", without_default (i, i));
  for (int i = -2; i < 24; i++)
    printf ("%d %d\n", by_int (i, i + 5), by_shared_index (i, cells));
}

/* { dg-final { scan-remark "constants: gave a jump table two bytes" on i386 riscv } } */
/* { dg-final { same-output-as-plain } } */
