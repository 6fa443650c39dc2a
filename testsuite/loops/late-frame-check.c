/* New loops whose frame turns out too large are never called, and those beside
   them are, however the unit is built.  */
/* { dg-options "-O3 -ffp-contract=off -mavx2 -fsanitize-coverage=trace-pc" } */
/* { dg-peepx loops-least-gain=0 } */
/* { dg-each-options "-fno-lto" "-flto" "-g -fcompare-debug" "-fPIC -ffunction-sections -fdata-sections -Wl,--gc-sections" "--param=ggc-min-expand=0 --param=ggc-min-heapsize=4096" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */

#define TRACED
#define CELL float
#define CELLS 2000
#include "twice.h"

#define FOR(v, end) for (int v = 0; v < (end); v++)
/* Each weight is spread over a vector, which has to be kept somewhere.  */
#define FILTER(name, side) \
  TWICE (name, (int n, float *total, float *cells), float sum = 0; \
    FOR (i, n) FOR (j, n) \
      { \
        float z = 0; \
        FOR (y, side) FOR (x, side) \
          z += cells[y * side + x] * cells[(i + y) * (n + 8) + j + x]; \
        sum += z; \
      } \
    *total = sum;)

FILTER (large, 8)
FILTER (small, 3)

UNTRACED int
main (void)
{
  if (!__builtin_cpu_supports ("avx2"))
    return 0;
  BOTH (large, 29);
  BOTH (small, 29);
  TAKES_NEW_CODE (small, 29);
  first_depth = 0, went_deeper = 0, tracing = 1;
  large (29, got, input);
  return went_deeper;
}

/* { dg-final { scan-remark "check.c:27:.*after all: .* too much stack" } } */
/* { dg-final { scan-remark "check.c:28:.*nest rescheduled" } } */
/* { dg-final { scan-remark-not "check.c:28:.*too much stack" } } */
