/* A constant argument still reaches the compile-time check in its callee.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress } */

#include "check.h"

void out_of_range(void) __attribute__((error("no such pin")));
volatile int port[8], trace;

static inline void set_pin(int pin)
{
  if (pin > 7)
    {
      trace = 1; trace = 2; trace = 3; trace = 4; trace = 5; trace = 6;
      out_of_range();
    }
  for (int i = 0; i < pin / 8; i++)
    trace = i * trace, trace = trace / 3, trace = trace % 7;
  port[pin] = 1;
}

static int is_supported(int level) { return level < 100; }
void defined_nowhere(int);

#define STEP(k) if (trace > k) trace = k; set_pin(k); trace += k + 1; trace ^= 5;
#define ASK(k) if (!is_supported(k)) defined_nowhere(k); trace += k + 1; trace ^= 3;
NOIPA void steps(void) { EIGHT(STEP) }
NOIPA void asks(void) { EIGHT(ASK) }

int main(void)
{
  steps();
  asks();
  for (int i = 0; i < 8; i++)
    CHECK(port[i] == 1);
  return 0;
}

/* { dg-final { fired outline } } */
