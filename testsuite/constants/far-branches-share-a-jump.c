/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline block-order-tries=0 } */

volatile int port[64];

#define FOUR(n) port[n] = n + 1, port[n + 1] = n, port[n + 2] = 7, port[n + 3] = n;
#define MANY FOUR (4) FOUR (8) FOUR (12) FOUR (16) FOUR (20) FOUR (24) FOUR (28)

__attribute__ ((noipa)) static int
ready (int n)
{
  return port[n];
}

__attribute__ ((noipa)) static void
start (void)
{
  if (ready (0) && ready (1) && ready (2) && ready (3))
    {
      MANY MANY MANY MANY
    }
  port[63]++;
}

int
main (void)
{
  for (int bits = 0; bits < 16; bits++)
    {
      for (int i = 0; i < 4; i++)
        port[i] = bits >> i & 1;
      start ();
      if (port[63] != bits + 1 || port[4] != (bits == 15 ? 5 : 0))
        return 1;
    }
  return 0;
}

/* { dg-final { scan-remark "constants: led far branches" on arm i386 riscv } } */
/* { dg-final { same-code-with-debug } } */
