/* Strides, dilations and windows that are known only at run time get versions
   for their usual values.  Any other value runs the loops of the source.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */

#define TRACED
#define CELL float
#define CELLS 2000
#include "twice.h"

TWICE (filter, (int n, int stride, int dilation, int groups, CELL *out, CELL *in),
  int size = n / groups;
  for (int x = 0; x < n; x++)
    for (int u = 0; u < 9; u++)
      for (int o = 0; o < n; o++)
        if ((unsigned) (x * stride + u * dilation - 2) < (unsigned) n)
          out[x * n + o] += in[x * stride + u * dilation - 2 + o / size * 99]
                            * in[400 + u * n + o];)

TWICE (pool, (int n, int size, CELL *out, CELL *in),
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      {
        CELL sum = 0;
        for (int v = 0; v < size; v++)
          for (int u = 0; u < size; u++)
            sum += in[(y * size + v) * 40 + x * size + u];
        out[y * n + x] = sum;
      })

/* The number of trips is a parameter, so this needs no guess.  */
TWICE (stepped, (int first, int end, int step, CELL *out, CELL *in),
  for (int j = 0; j < 20; j++)
    for (int i = first; i <= end; i += step)
      out[(i + 5) * 20 + j] += in[(i + 5) * 20 + j];)

UNTRACED int
main (void)
{
  for (int n = 0; n < 12; n += n / 2 + 1)
    for (int stride = -1; stride < 4; stride++)
      {
        BOTH (filter, n, stride, 1, 1), BOTH (filter, n, stride, 2, 1);
        BOTH (filter, 2 * n, stride, 1, 2);
        BOTH (pool, n, stride);
        BOTH (stepped, -3, 3 * n, stride + 2), BOTH (stepped, n, -1, stride);
      }
  TAKES_NEW_CODE (filter, 12, 1, 1, 1), TAKES_NEW_CODE (filter, 12, 2, 1, 1);
  TAKES_NEW_CODE (pool, 12, 2), TAKES_NEW_CODE (pool, 12, 3);
  TAKES_NEW_CODE (stepped, 1, 40, 3);
  return 0;
}
