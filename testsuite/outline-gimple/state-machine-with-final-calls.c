/* Blocks that end in a sibling call of another unit become a loop too.  */
/* { dg-options "-Oz" } */
/* { dg-parts 2 } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"

extern int state, last;
void emit(int), step(int event);

#if PART == 1
#define BLOCK(n, k) \
  if (state == n && event == k) { last = n * 100 + k; state = (n * 3 + k) % 8; emit(n + k * 9); return; }
#define STATE(n) BLOCK(n, 0) BLOCK(n, 1) BLOCK(n, 2) BLOCK(n, 3) BLOCK(n, 4) BLOCK(n, 5) BLOCK(n, 6) BLOCK(n, 7)
void step(int event) { EIGHT(STATE) }
#else
int state, last, emitted;
void emit(int what) { emitted = what; }

int main(void)
{
  for (int turn = 0; turn < 200; turn++)
    {
      const int event = turn * turn / 3 % 8, before = state;
      step(event);
      CHECK(emitted == before + event * 9 && last == before * 100 + event && state == (before * 3 + event) % 8);
    }
}
#endif

/* { dg-final { scan-remark {outline-early: .*called in a loop} } } */
