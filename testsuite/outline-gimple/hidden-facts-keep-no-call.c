/* Calls that ranges, stores, callers or callees show to be dead do not reach
   the linker.  Code that has no bearing on them is still outlined early.  */
/* { dg-each-options "-Oz" "-Os -flto" } */
/* { dg-peepx stress } */

#include "check.h"

void by_range(int), by_store(int), by_test(int), by_caller(int), by_callee(int), by_field(int), by_parity(int);
void refused(int) __attribute__((error("out of range")));
extern int no_variable;
volatile int cell[8], trace;
int global;
struct state { int mode; } shared;

#define FORTY(m) EIGHT(m) EIGHT(m) EIGHT(m) EIGHT(m) EIGHT(m)
#define WORK(k) cell[k] = trace * (k + 3); trace += k + 1; trace ^= 5;
#define RANGE(k) if (n > 7 + k) by_range(k); WORK(k)
#define ERROR(k) if (n > 7 + k) refused(k); WORK(k)
#define VARIABLE(k) if (n > 7 + k) no_variable = k; WORK(k)
#define STORE(k) global = k; WORK(k) if (global != k) by_store(k);
#define TEST(k) if (global > k) { if (global < k) by_test(k); WORK(k) }
#define CALLER(k) if (n > 7 + k) by_caller(k); WORK(k)
#define FIELD(k) if (s->mode == k + 1) by_field(k); WORK(k)
#define PARITY(k) if (n * 2 == 2 * k + 1) by_parity(k); WORK(k)
#define SET(k) global = k; WORK(k)

NOIPA void range(unsigned n) { n &= 7; FORTY(RANGE) }
NOIPA void error(unsigned n) { n %= 8; FORTY(ERROR) }
NOIPA void variable(unsigned n) { n &= 7; FORTY(VARIABLE) }
NOIPA void parity(unsigned n) { FORTY(PARITY) }
NOIPA void store(void) { FORTY(STORE) }
NOIPA void test(void) { FORTY(TEST) }
static void inner(unsigned n) { FORTY(CALLER) }
NOIPA void caller(unsigned n) { inner(n & 7); }
static void read_field(struct state *s) { FORTY(FIELD) }
NOIPA void field(void) { shared.mode = 0; read_field(&shared); }
static void set(void) { FORTY(SET) }
NOIPA void callee(void) { set(); if (global != 7) by_callee(0); }

#define UNRELATED(k) if (trace > k) { WORK(k) }
NOIPA void unrelated(void) { FORTY(UNRELATED) }

int main(void)
{
  range(1), error(2), variable(3), parity(5), store(), test(), caller(4), field(), callee(), unrelated();
  return global != 7;
}

/* { dg-final { fired outline-early } } */
/* { dg-final { scan-remark {function that exists nowhere} } } */
