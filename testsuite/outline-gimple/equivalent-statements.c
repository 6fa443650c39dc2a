/* Operands in either order, mirrored and negated comparisons, fields and
   subscripts, and types of one representation all make the same region.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine,outline-early,rules } */

#include "check.h"


struct triple { unsigned first, second, third; };
typedef enum { none, most = ~0u } flags;
volatile unsigned low, high;

NOIPA void by_fields(struct triple *t, unsigned limit)
{
  unsigned x = t->second * 77;
  if (x < limit)
    low = x ^ limit;
  else
    high = limit, high = x, high = 5;
}

NOIPA void by_subscripts(flags *t, unsigned limit)
{
  unsigned x = 77 * t[1];
  if (!(limit > x))
    high = limit, high = x, high = 5;
  else
    low = limit ^ x;
}

__attribute__((peepx_off)) int main(void)
{
  struct triple t = { 1, 2, 3 };
  flags f[] = { 1, 3, 5 };
  by_fields(&t, 200);
  CHECK(low == (154 ^ 200) && high == 0);
  by_subscripts(f, 200);
  CHECK(low == (154 ^ 200) && high == 5);
}

/* { dg-final { scan-remark-times {moved 8 statements .*2 copies} 2 } } */
