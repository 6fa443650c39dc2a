/* Two results come back in registers, and further ones through memory.  */
/* { dg-options "-Oz -Waggregate-return" } */
/* { dg-peepx disable=outline-machine,outline-early,rules } */

#include "check.h"

volatile unsigned trace;
#define ROUND(p, q, k, s) p = p * k + q, q ^= p >> s, trace = q;
#define MIX \
  unsigned a = trace, b = trace + 1, c = trace * 3, d = trace ^ 9; \
  for (int i = 0; i < count; i++) { \
    ROUND(a, b, 0x9e3779b1u, 13) ROUND(c, d, 0x85ebca6bu, 11) \
    ROUND(b, c, 0xc2b2ae35u, 15) ROUND(d, a, 0x27d4eb2fu, 7) \
    ROUND(a, c, 0x165667b1u, 9) ROUND(b, d, 0x01000193u, 5) \
  }

NOIPA unsigned sum(int count) { MIX return a + 2 * b + 3 * c + 4 * d; }
NOIPA unsigned bits(int count) { MIX return (a & b) ^ (c | d); }
NOIPA unsigned quotient(int count) { MIX return (a - d) / (b | c | 1); }
NOIPA unsigned product(int count) { MIX return a * b - c * d; }

__attribute__((peepx_off)) int main(void)
{
  volatile int count = 3;
  MIX
  CHECK((trace = 0, sum(3)) == a + 2 * b + 3 * c + 4 * d);
  CHECK((trace = 0, bits(3)) == ((a & b) ^ (c | d)));
  CHECK((trace = 0, quotient(3)) == (a - d) / (b | c | 1));
  CHECK((trace = 0, product(3)) == a * b - c * d);
}

/* { dg-final { scan-remark {4 outputs} } } */
/* { dg-final { smaller-than-plain } } */
