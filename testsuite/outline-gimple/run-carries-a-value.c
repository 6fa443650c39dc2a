/* In a run, each copy takes the result of the one before, and any may return.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


#define TEN(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define HUNDRED(m, n) TEN(m, n##0) TEN(m, n##1) TEN(m, n##2) TEN(m, n##3) TEN(m, n##4) \
  TEN(m, n##5) TEN(m, n##6) TEN(m, n##7) TEN(m, n##8) TEN(m, n##9)

unsigned seen[10];
#define STEP(n) x = x * 69069 + n * n * 1001; seen[n % 10] = x; if (x % 64 == 5) return 1;
NOIPA unsigned unrolled(unsigned x) { TEN(STEP, 1) TEN(STEP, 2) return x; }

NOIPA unsigned rolled(unsigned x)
{
  for (unsigned n = 10; n < 30; n++) {
    STEP(n)
  }
  return x;
}

int main(void)
{
  for (unsigned x = 0; x < 100; x++) {
    seen[4] = 0;
    unsigned result = rolled(x), fifth = seen[4];
    seen[4] = 0;
    CHECK(unrolled(x) == result && seen[4] == fifth);
  }
}

/* { dg-final { scan-remark {2 exits, constants in a table, called in a loop} } } */
/* { dg-final { same-code-with-debug } } */
