/* Its last case is more than a halfword away from its first.
   { dg-options "-Oz" }
   { dg-require-backend i386 riscv }
   { dg-peepx disable=outline block-order-tries=0 } */

volatile long long sink;

#define X4(x) x x x x
#define PADDING X4 (X4 (X4 (sink += x; sink ^= x; sink -= x; sink |= x;)))
#define CASE(n) case n: x = sink + n; PADDING sink = n; return n + 1;

__attribute__ ((noipa)) static int
choose (int x)
{
  switch (x)
    {
      CASE (0) CASE (1) CASE (2) CASE (3) CASE (4) CASE (5) CASE (6) CASE (7)
      CASE (8) CASE (9) CASE (10) CASE (11) CASE (12) CASE (13) CASE (14)
    }
  return 0;
}

int
main (void)
{
  return choose (0) != 1 || choose (14) != 15;
}

/* { dg-final { scan-remark "too large for a jump table of halfwords" } } */
