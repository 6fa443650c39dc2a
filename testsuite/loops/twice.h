/* Each nest is compiled with the pass and without it, and both copies must
   leave the same bits.  */

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define TWICE(name, params, ...) \
  __attribute__ ((noipa)) void name params { __VA_ARGS__ } \
  __attribute__ ((noipa, optimize ("O0"))) void name##_ref params { __VA_ARGS__ }

static unsigned seed = 1;

static inline unsigned
next (void)
{
  return (seed = seed * 1664525 + 1013904223) >> 8;
}

/* With CELL and CELLS defined: BOTH (f, ...) calls both copies of f with a
   fresh array of results and one of inputs as their last arguments.  */
#ifdef CELL
static CELL got[CELLS], want[CELLS], input[CELLS];

__attribute__ ((noipa, optimize ("O1"))) static void
refill (void)
{
  for (int i = 0; i < CELLS; i++)
    {
      got[i] = want[i] = (CELL) (next () % 2001) / 7;
      input[i] = (CELL) (next () % 2001) / 7;
    }
}

#define BOTH(f, ...) \
  (refill (), f (__VA_ARGS__, (void *) got, (void *) input), \
   f##_ref (__VA_ARGS__, (void *) want, (void *) input), \
   memcmp (got, want, sizeof got) ? abort () : (void) 0)
#endif
