/* Hundreds of blocks that differ in variables and constants become a loop over
   a table.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"

#define TEN(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define HUNDRED(m, n) TEN(m, n##0) TEN(m, n##1) TEN(m, n##2) TEN(m, n##3) TEN(m, n##4) \
  TEN(m, n##5) TEN(m, n##6) TEN(m, n##7) TEN(m, n##8) TEN(m, n##9)

unsigned state, variable[32], history;
NOIPA void emit(unsigned what) { history = history * 31 + what; }

#define BLOCK(n) \
  if (state == n % 50 && variable[n * 7 % 32] < event) { \
    variable[n * 5 % 32] += n * n % 97 + 1; \
    emit(n * 3); \
    state = n * 11 % 47; \
  }

NOIPA void step(unsigned event) { HUNDRED(BLOCK, 1) HUNDRED(BLOCK, 2) }

NOIPA void interpret(unsigned event)
{
  for (unsigned n = 100; n < 300; n++)
    BLOCK(n)
}

NOIPA unsigned run(void (*machine)(unsigned))
{
  __builtin_memset(variable, 0, sizeof variable);
  history = 0;
  for (unsigned event = 0; event < 100; event++)
    state = event % 50, machine(event * 9);
  return history;
}

int main(void) { CHECK(run(step) == run(interpret) && history != 0); }

/* { dg-final { scan-remark {constants in a table, called in a loop} } } */
/* { dg-final { smaller-than-plain 0.33 } } */
