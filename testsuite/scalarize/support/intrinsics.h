/* Checks a list of intrinsics against the instructions themselves.  The test
   defines INTRINSICS, which applies its argument to a name, an operand type
   and an expression in a, b and c.  */

#include "check.h"

/* A NaN may differ in sign and payload, so all count as one.  */
#define CANONICAL(T, r)                                                        \
  ({ T x = (T) (r); (T) ((__typeof__ (x == x)) x & (x == x)); })

#define DEFINE(name, T, ...)                                                   \
  TWICE (name, (T *v, int n), T a = v[0], b = v[1], c = v[2];                  \
         __auto_type r = __VA_ARGS__;                                          \
         __builtin_memcpy (v + 3, &r, sizeof r); (void) b, (void) c;)
#define RUN(name, ...) COMPARE (name)

INTRINSICS (DEFINE)

int
main (void)
{
  INTRINSICS (RUN)
}
