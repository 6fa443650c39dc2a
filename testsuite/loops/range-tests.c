/* x >= 0 && x < n is understood as one unsigned comparison too, whether GCC or
   the author wrote it so.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */

#define TRACED
#define CELL float
#define CELLS 1000
#include "twice.h"

#define BLUR(type, is_inside) \
  for (type y = 0; y < n; y++) \
    for (type x = 0; x < n; x++) \
      { \
        CELL sum = 0; \
        for (type u = 0; u < 3; u++) \
          for (type v = 0; v < 3; v++) \
            { \
              type row = y + u - 1, column = x + v - 1; \
              if (is_inside) \
                sum += in[row * n + column]; \
            } \
        out[y * n + x] = sum; \
      }

TWICE (fixed, (int unused, CELL *out, CELL *in),
  enum { n = 30 };
  BLUR (int, row >= 0 && row < n && column >= 0 && column < n))

TWICE (cast, (int n, CELL *out, CELL *in),
  BLUR (int, (unsigned) row < (unsigned) n && (unsigned) n > (unsigned) column))

TWICE (wrapped, (size_t n, CELL *out, CELL *in),
  BLUR (size_t, row < n && column < n))

TWICE (outside, (int n, unsigned width, CELL *out, CELL *in),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if ((unsigned) (i - j) > width)
        out[i * n + j] = in[i * n + j];)

UNTRACED int
main (void)
{
  for (int n = 0; n <= 30; n += 3)
    {
      BOTH (cast, n), BOTH (wrapped, n);
      BOTH (outside, n, 0), BOTH (outside, n, 4), BOTH (outside, n, -3);
    }
  BOTH (fixed, 0);
  TAKES_NEW_CODE (fixed, 0), TAKES_NEW_CODE (cast, 30);
  TAKES_NEW_CODE (wrapped, 30), TAKES_NEW_CODE (outside, 30, 4);
  return 0;
}

/* { dg-final { scan-remark-times "peeled borders" 3 } } */
