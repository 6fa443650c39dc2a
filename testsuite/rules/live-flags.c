/* Between a comparison and its last use, no move or addition may be replaced by a form that sets the flags.
   Nor may a comparison be dropped because the instruction before it sets flags that look alike.  */
/* { dg-each-options "-O2" "-Oz" "-Os -fno-if-conversion" } */
/* { dg-final { same-code-with-debug } } */

#include <limits.h>
#define OPAQUE __attribute__((noipa))

volatile int cell[3];

OPAQUE long zero_or(long a, long b) { long sum; return __builtin_add_overflow(a, b, &sum) ? 148 : 0; }
OPAQUE long ones_or(long a, long b, long c) { return a < b ? c : -1; }
OPAQUE long next_or(long a, long b, long c, long d) { return a < b ? c + 1 : d * 2; }

OPAQUE int three_way(int a, int b)
{
  if (a == b)
    return 5;
  cell[0] = 0, cell[1] = 0, cell[2] = -1;
  return a < b ? 0 : 9;
}

OPAQUE void two_picks(unsigned a, unsigned b, int c, int *out)
{
  out[0] = a < b ? c : 0;
  out[1] = a > b ? c + 4 : 0;
}

OPAQUE unsigned carried(unsigned a, unsigned b, unsigned *low)
{
  unsigned carry = __builtin_add_overflow(a, b, low);
  cell[0] = 0;
  return carry + 40;
}

/* Subtracting sets the overflow and carry flags by other rules than comparing the result with zero does. */
OPAQUE int positive(unsigned a, unsigned b) { int d = a - b; cell[0] = d; return d > 0; }
OPAQUE int not_above(unsigned a) { int d = a + 1; cell[0] = d; return d <= 0; }
OPAQUE int stepped(unsigned a) { unsigned d = a - 40; return __builtin_sub_overflow(d, 56u, &d) + 2 * d; }

int main(void)
{
  int out[2];
  unsigned low;
  if (zero_or(LONG_MAX, 1) != 148 || zero_or(1, 1) != 0 || ones_or(1, 2, 7) != 7 || ones_or(2, 1, 7) != -1
      || next_or(1, 2, 10, 20) != 11 || next_or(2, 1, -10, -20) != -40
      || three_way(1, 1) != 5 || three_way(1, 2) != 0 || three_way(2, 1) != 9
      || carried(UINT_MAX, 2, &low) != 41 || low != 1 || carried(1, 2, &low) != 40
      || !positive(0x80000000u, 1) || positive(0x7fffffffu, -1u) || !not_above(INT_MAX) || not_above(0)
      || stepped(32) != -128 || stepped(64) != -63)
    __builtin_abort();
  for (unsigned a = 1; a <= 3; a++) {
    two_picks(a, 2, 6, out);
    if (out[0] != (a == 1) * 6 || out[1] != (a == 3) * 10)
      __builtin_abort();
  }
  return 0;
}
