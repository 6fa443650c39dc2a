/* Functions of two units, with different types, jump to one another for ever.  */
/* { dg-options "-Os" } */
/* { dg-parts 2 } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "check.h"

extern volatile long v[8], left;
void dispatch(int next), measure(void);

#if PART == 1
#define STATE(k) \
  void state##k(void) { \
    measure(); v[k] = v[1] + k; v[2] ^= v[k] * 3; \
    if (--left > 0) { v[3] += k; dispatch(k * 5 + 1); return; } \
    v[4] = k > 3 ? v[5] * v[k] : v[6] / (k + 1); }
EIGHT(STATE)
#else
volatile long v[8], left;
char *deepest;
#define DECLARE(k) void state##k(void);
#define LIST(k) state##k,
EIGHT(DECLARE)
void (*states[])(void) = { EIGHT(LIST) };

void dispatch(int next) { states[next & 7](); }

NOIPA void measure(void) {
  char *here = __builtin_frame_address(0);
  if (!deepest || here < deepest)
    deepest = here;
}

int main(void) {
  left = 16, dispatch(0);
  char *brief = deepest;
  left = 1600, dispatch(0);
  CHECK(brief - deepest < 256);
}
#endif

/* { dg-final { fired outline } } */
