/* Blocks that each return their own value, and call functions of another unit,
   become a loop too.  Fields of all widths and signs come back from the packed
   rows as they went in.  */
/* { dg-options "-Oz" } */
/* { dg-parts 2 } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"

#define TEN(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define HUNDRED(m, n) TEN(m, n##0) TEN(m, n##1) TEN(m, n##2) TEN(m, n##3) TEN(m, n##4) \
  TEN(m, n##5) TEN(m, n##6) TEN(m, n##7) TEN(m, n##8) TEN(m, n##9)

extern int variable[32];
extern signed char small[8];
void emit(int);
int step(int event);

#define BLOCK(n) \
  if (event == n % 50 && variable[n * 7 % 32] < n * 24 - 4000) { \
    variable[n * 5 % 32] = 700000 - n * n * 16; \
    small[n % 8] = n * 37 % 200 - 100; \
    emit(n * 3); \
    return n * 11 % 47; \
  }

#if PART == 1
int step(int event) { HUNDRED(BLOCK, 1) HUNDRED(BLOCK, 2) return -1; }
#else
int variable[32];
signed char small[8];
unsigned history;
NOIPA void emit(int what) { history = history * 31 + what; }

NOIPA int interpret(int event)
{
  for (int n = 100; n < 300; n++)
    BLOCK(n)
  return -1;
}

NOIPA unsigned run(int (*machine)(int))
{
  history = 0;
  for (int turn = 0; turn < 400; turn++)
    {
      for (int i = 0; i < 32; i++)
        variable[i] = turn / 50 * 600 - 1700 + i, small[i % 8] = 0;
      emit(machine(turn % 51));
      for (int i = 0; i < 32; i++)
        emit(variable[i] + small[i % 8]);
    }
  return history;
}

int main(void) { CHECK(run(step) == run(interpret)); }
#endif

/* { dg-final { scan-remark {2 exits, constants in a table, called in a loop} } } */
/* { dg-final { smaller-than-plain 0.33 } } */
