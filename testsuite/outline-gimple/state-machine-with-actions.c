/* Blocks of an else-if chain that differ in their callees become a loop too.  */
/* { dg-each-options "-Oz" "-Oz -fPIC" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"

int state, last;
unsigned history;

#define ACTION(k) static void action##k(void) { history = history * (k + 3) + state; }
EIGHT(ACTION)

#define BLOCK(n, k) else if (state == n && event == k) { action##k(); last = n * 100 + k; state = (n * 3 + k) % 8; }
#define STATE(n) BLOCK(n, 0) BLOCK(n, 1) BLOCK(n, 2) BLOCK(n, 3) BLOCK(n, 4) BLOCK(n, 5) BLOCK(n, 6) BLOCK(n, 7)
NOIPA void step(int event) { if (event < -1) return; EIGHT(STATE) }

int main(void)
{
  for (int turn = 0; turn < 200; turn++)
    {
      const int event = turn * turn / 3 % 8, before = state;
      const unsigned expected = history * (event + 3) + before;
      step(event);
      CHECK(history == expected && last == before * 100 + event && state == (before * 3 + event) % 8);
    }
}

/* { dg-final { scan-remark {outline-early: .*called in a loop} } } */
