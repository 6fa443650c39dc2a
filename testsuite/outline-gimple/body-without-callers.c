/* An early body goes when the optimizers remove its last call.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress } */

#include "check.h"

void defined_nowhere(int, int);
volatile int trace;

#define FUNCTION(k) \
  static void set##k(int *where) { for (int i = 0; i < 3; i++) *where += trace & 0; *where = k; } \
  NOIPA void test##k(void) \
  { \
    int value = 0; \
    set##k(&value); \
    if (value != k) \
      { defined_nowhere(trace, 1); defined_nowhere(trace, 2); defined_nowhere(trace, k); } \
  }
EIGHT(FUNCTION)

int main(void)
{
  test0();
  test7();
  return 0;
}

/* { dg-final { fired outline } } */
