/* A region that may return early tells its caller which way it left.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine,outline-early,rules } */

#include "check.h"


volatile int tag;
NOIPA int probe(int x) { return x & 3; }
#define GUARD(x) if (probe(x) == 1 || probe(x >> 2) == 2 || probe(x >> 4) == 3) return -1;
NOIPA int first(int x) { GUARD(x) tag = 1; return x * x; }
NOIPA int second(int x) { GUARD(x) return probe(x + 1) + 5; }

__attribute__((peepx_off)) int main(void)
{
  CHECK(first(1) == -1 && first(8) == -1 && first(48) == -1 && tag == 0 && first(4) == 16 && tag == 1);
  CHECK(second(1) == -1 && second(8) == -1 && second(48) == -1 && second(4) == 6);
}

/* { dg-final { scan-remark {2 exits} } } */
