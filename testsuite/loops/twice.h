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

/* With TRACED defined and -fsanitize-coverage=trace-pc: NEW_CODE (call) makes
   the call, and aborts unless that passed its run-time check.  The new code is
   a function of its own, so it shows as a greater depth of the stack.  */
#ifdef TRACED
static void *first_depth;
static int tracing, went_deeper;

#ifdef __cplusplus
extern "C"
#endif
__attribute__ ((no_sanitize_coverage)) void
__sanitizer_cov_trace_pc (void)
{
  if (tracing && !first_depth)
    first_depth = __builtin_frame_address (0);
  went_deeper |= tracing && first_depth > __builtin_frame_address (0);
}

#define UNTRACED __attribute__ ((no_sanitize_coverage, noipa))
#define NEW_CODE(call) \
  (first_depth = 0, went_deeper = 0, tracing = 1, call, tracing = 0, \
   went_deeper ? (void) 0 : (void) (__builtin_puts (#call), exit (1)))
#define TAKES_NEW_CODE(f, ...) \
  (refill (), NEW_CODE (f (__VA_ARGS__, (void *) got, (void *) input)))
#endif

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
