/* GCC turns x == 0 && y == 0 into (x | y) == 0, which is still a set of
   iterations.  Other operations on bits are not.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define CELL unsigned
#define CELLS 1600
#include "twice.h"

#define BY_COLUMNS(name, test) \
  TWICE (name, (int n, int x, unsigned (*b)[n], unsigned (*a)[n]), \
    for (int j = 0; j < n; j++) \
      for (int i = 0; i < n; i++) \
        if (test) \
          b[i][j] += a[i][j];)

BY_COLUMNS (both_zero, !(i == 0 && j == 0))
BY_COLUMNS (shifted, ((i - x) | (j - 3)) != 0)
BY_COLUMNS (three, (i | j | x) != 0)
BY_COLUMNS (common_bits, ((i & j) | x) == 0)
BY_COLUMNS (narrow, (unsigned char) (i * 16 | j) != 0)
BY_COLUMNS (data, (a[i][j] / 200 | i) != 0)

int
main (void)
{
  for (int n = 1; n < 40; n += 6)
    for (int x = -1; x < 3; x++)
      {
        BOTH (both_zero, n, x);
        BOTH (shifted, n, x);
        BOTH (three, n, x);
        BOTH (common_bits, n, x);
        BOTH (narrow, n, x);
        BOTH (data, n, x);
      }
}

/* { dg-final { scan-remark-times "tests.c:1\[789\]:.*rescheduled" 3 } } */
