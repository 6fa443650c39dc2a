/* A nest may hold a switch, a loop of one trip, and an array whose variable
   length is a constant.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 1700
#include "twice.h"

#define ACTIVATE(kind, y) \
  switch (kind) \
    { \
    case 0: y = y > 9 ? y : 9; break; \
    case 1: y *= 3; \
    case 3 ... 5: y += 2; break; \
    case 6: case 8: y -= 7; break; \
    default: y = -y; \
    }

TWICE (on_invariant, (int n, int kind, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        CELL y = a[i * n + j];
        ACTIVATE (kind, y)
        c[i * n + j] = y;
      })

/* The switch is put back, though the nest before it has renamed its index.  */
TWICE (left_alone, (int n, int kind, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] += 1, kind ^= a[i * n + j] > 100;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      ACTIVATE (kind, c[(int) a[i] + j]))

TWICE (single_trips, (int n, int kind, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int p = 0; p < 1; p++)
      for (int q = 0; q < 1; q++)
        for (int i = 0; i < n; i++)
          c[(i + p) * n + j + q] += a[i * n + j];)

TWICE (fixed_length, (int n, int kind, CELL *c, CELL *a),
  const int two = 2;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        CELL pair[two];
        for (int k = 0; k < two; k++)
          pair[k] = a[i * n + j + k];
        c[i * n + j] += pair[0] * pair[1];
      })

int
main (void)
{
  for (int n = 0; n <= 40; n += n < 2 ? 1 : 19)
    for (int kind = -1; kind < 10; kind++)
      {
        BOTH (on_invariant, n, kind), BOTH (left_alone, n, kind);
        BOTH (single_trips, n, kind), BOTH (fixed_length, n, kind);
      }
  return 0;
}

/* { dg-final { scan-remark "switches.c:20:.*nest rescheduled" } } */
/* { dg-final { scan-remark "switches.c:38:.*nest rescheduled" } } */
/* { dg-final { scan-remark-not "stack_save|two-way branches" } } */
/* { dg-final { same-code-with-debug } } */
