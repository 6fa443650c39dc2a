/* What the scalarizer's tests share.  They include no header of the C library,
   so that they also run where there is none.  */

#include "vectors.h"

/* Defines NAME, and NAME_ref that is the same but not optimized.  */
#define TWICE(name, parameters, ...)                                           \
  __attribute__ ((noipa)) void name parameters { __VA_ARGS__ }                 \
  __attribute__ ((noipa, optimize ("O0"))) void name##_ref parameters          \
  {                                                                            \
    __VA_ARGS__                                                                \
  }

#define EXPECT(condition) ((condition) ? (void) 0 : __builtin_abort ())

static unsigned char got[512] __attribute__ ((aligned (64)));
static unsigned char want[512] __attribute__ ((aligned (64)));

/* Fills both buffers alike.  An odd ROUND draws from the edges of the ranges, so
   that lanes are often equal.  */
__attribute__ ((noipa, optimize ("O0"), unused)) static void
fill (int round)
{
  static const unsigned char edges[] = { 0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff };
  static unsigned state = 1;
  for (unsigned i = 0; i < sizeof got; i++)
    {
      state = state * 1664525 + 1013904223;
      got[i] = want[i] = round & 1 ? edges[state >> 29] : state >> 24;
    }
}

/* Calls both versions of F, on a buffer and a number, and compares.  */
#define COMPARE(f)                                                             \
  for (int round = 0; round < 64; round++)                                     \
    {                                                                          \
      fill (round);                                                            \
      f ((void *) got, round), f##_ref ((void *) want, round);                 \
      EXPECT (__builtin_memcmp (got, want, sizeof got) == 0);                  \
    }
