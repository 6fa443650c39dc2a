/* Each block of a state machine ends in a sibling call that gives the result.
   The blocks become a loop, and the call stays a jump.  */
/* { dg-options "-Os" } */
/* { dg-peepx stress disable=outline-early } */
/* { dg-require-hosted "" } */

#include "check.h"

volatile int key[8], last;
long (*volatile next)(int, long);
char *deepest;

#define BLOCK(k) if (key[k] == turns % 8) { last = k * 100; return again(k * 3, turns - 1); }
long again(int gain, long turns);
NOIPA long step(int sum, long turns) { EIGHT(BLOCK) return sum; }

NOIPA long again(int gain, long turns) {
  char *here = __builtin_frame_address(0);
  if (!deepest || here < deepest)
    deepest = here;
  return next(gain, turns);
}

int main(void) {
  next = step;
  for (int i = 0; i < 8; i++)
    key[i] = 7 - i;
  CHECK(step(0, 16) == 21 && last == 700);
  char *brief = deepest;
  CHECK(step(0, 1600) == 21 && brief - deepest < 256);
}

/* { dg-final { fired outline-late } } */
