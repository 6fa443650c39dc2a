/* GCC counts four bytes for each of these accesses, and the assembler two.
   { dg-options "-Os -mcpu=cortex-m4" } */
/* { dg-peepx disable=outline-early,outline-late block-order-tries=0 } */

#define COPY(n) p[n] = p[31 - (n)];
#define FIVE(n) COPY (n) COPY (n - 1) COPY (n - 2) COPY (n - 3) COPY (n - 4)

__attribute__ ((noipa)) void
within_reach (volatile int *p, int wanted)
{
  if (wanted)
    {
      FIVE (4) FIVE (9) FIVE (14) FIVE (19) FIVE (24)
    }
  p[31] = 1;
}

int
main (void)
{
  int cells[32] = { [30] = 5 };
  within_reach (cells, 0);
  int before = cells[1];
  within_reach (cells, 1);
  return !(before == 0 && cells[1] == 5 && cells[0] == 1);
}

/* { dg-final { scan-remark "constants: shortened branches" } } */
/* { dg-final { scan-assembler "cbz\tr1" } } */
