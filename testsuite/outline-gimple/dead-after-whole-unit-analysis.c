/* Calls that only the analysis of the whole unit finds dead must not reach the
   linker, whether a body would take the condition or only the call.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress } */

#include "check.h"

void defined_nowhere(int, int);
volatile int cell[8], trace;

#define FLAGS(k) static int flag##k, other##k;
EIGHT(FLAGS)
static int verbose;
static int wants(int level) { return verbose > level; }

#define WORK(k) cell[k] = trace * (k + 3); trace += k + 1; trace ^= 5;
#define OWN_FLAG(k) if (flag##k) defined_nowhere(k, trace); WORK(k)
#define BOTH(k) if (other##k & (n > k)) defined_nowhere(trace, k); WORK(k)
#define ASKS(k) if (wants(k + 1)) defined_nowhere(k, k); WORK(k)
#define CALL_ONLY(k) \
  NOIPA void only##k(void) \
  { if (verbose) { defined_nowhere(trace, 1); defined_nowhere(trace, 2); WORK(k) } }

NOIPA void own_flags(void) { EIGHT(OWN_FLAG) }
NOIPA void both(int n) { EIGHT(BOTH) }
NOIPA void asks(void) { EIGHT(ASKS) }
EIGHT(CALL_ONLY)

int main(void)
{
  own_flags();
  both(3);
  asks();
  only0();
  int expected = 0;
  for (int i = 0; i < 24; i++)
    expected = (expected + i % 8 + 1) ^ 5;
  CHECK(trace == expected);
  return 0;
}

/* { dg-final { fired outline } } */
