/* An alias in one nest does not keep its neighbour from its new loops.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */

#define TRACED
#define CELL float
#define CELLS 900
#include "twice.h"

#define LAYER \
  for (int i = 0; i < n; i++) \
    for (int j = 0; j < n; j++) \
      for (int k = 0; k < n; k++) \
        c[i * n + j] += a[i * n + k] * a[k * n + j]; \
  for (int j = 0; j < n; j++) \
    for (int i = 0; i < n; i++) \
      out[i * n + j] = c[i * n + j] * 0.5f;

TWICE (layer, (int n, long offset, CELL *c, CELL *a),
  CELL *out = c + offset;
  __asm__ ("" : "+r" (out));
  LAYER)

TWICE (layers, (int n, long offset, CELL *c, CELL *a),
  CELL *out = c + offset;
  __asm__ ("" : "+r" (out));
  for (int t = 0; t < n / 8; t++)
    {
      LAYER
    })

/* Two pointers that are equal make one array.  */
TWICE (in_place, (int n, long offset, CELL *c, CELL *a),
  CELL *out = c + offset;
  __asm__ ("" : "+r" (out));
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i * n + j] = c[i * n + j] * a[j] + 1;)

UNTRACED int
main (void)
{
  for (int n = 0; n <= 20; n += 5)
    for (int offset = 0; offset < 500; offset = 20 * offset + 1)
      BOTH (layer, n, offset), BOTH (layers, n, offset),
        BOTH (in_place, n, offset);
  TAKES_NEW_CODE (layer, 20, 1), TAKES_NEW_CODE (layers, 20, 1);
  TAKES_NEW_CODE (in_place, 20, 0), TAKES_NEW_CODE (in_place, 20, 400);
  return 0;
}
