/* The constant is loaded first, so that the rest of each call is one repeat.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-remark-times "call of peepx.outlined" 12 on i386 aarch64 riscv } } */

static unsigned total;

__attribute__ ((noipa)) void
add (unsigned a, unsigned b, unsigned c, unsigned d)
{
  total = total * 3 + a + 10 * b + 100 * c + 1000 * d;
}

#define EACH(m) m (11) m (12) m (13) m (14) m (15) m (16) m (17) m (18) m (19) m (20) m (21) m (22)
#define CALL(k) add (1001, k, 1003, 1004);
#define MODEL(k) want = want * 3 + 1105301 + 10 * k;

int
main (void)
{
  unsigned want = 0;
  EACH (CALL)
  EACH (MODEL)
  return total != want;
}
