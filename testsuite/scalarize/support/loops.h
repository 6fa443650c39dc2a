/* Loops that make the vectorizer widen, narrow, reduce, mask, gather and
   interleave.  */

#include "check.h"

#define LOOP(name, To, From, ...)                                              \
  TWICE (name, (void *p, int n), typedef struct { To d[32]; From a[32], b[32]; } data;  \
         data *m = p; unsigned sum = 0;                                        \
         for (int i = 0; i < 32; i++) { __VA_ARGS__; }                         \
         m->d[0] += sum;)

LOOP (widen, int, short, m->d[i] = m->a[i] * m->b[i])
LOOP (difference, short, unsigned char, m->d[i] = m->a[i] - m->b[i])
LOOP (narrow, char, unsigned, m->d[i] = m->a[i] > m->b[i] ? m->a[i] : 1)
LOOP (average, unsigned char, unsigned char, m->d[i] = (m->a[i] + m->b[i] + 1) >> 1)
LOOP (high_part, short, short, m->d[i] = (m->a[i] * m->b[i]) >> 16)
LOOP (dot, unsigned, short, sum += m->a[i] * m->b[i])
LOOP (distance, unsigned, unsigned char, sum += __builtin_abs (m->a[i] - m->b[i]))
LOOP (largest, unsigned, unsigned, sum = m->a[i] > sum ? m->a[i] : sum)
LOOP (reals, int, short, m->d[i] = m->a[i] * 0.5 + (float) m->b[i])
LOOP (masked, int, int, if (m->a[i] > 0) m->d[i] = m->b[i])
LOOP (gather, int, int, m->d[i] = m->a[m->b[i] & 31])
LOOP (ones, int, unsigned, m->d[i] = __builtin_popcount (m->a[i]))

TWICE (interleaved, (void *p, int n),
  unsigned char *bytes = p;
  for (int i = 0; i < 64; i++)
    bytes[256 + 2 * i] = bytes[3 * i] + bytes[3 * i + 2], bytes[257 + 2 * i] = bytes[3 * i + 1];)

int
main (void)
{
  COMPARE (widen) COMPARE (difference) COMPARE (narrow) COMPARE (average)
  COMPARE (high_part) COMPARE (dot) COMPARE (distance) COMPARE (largest)
  COMPARE (reals) COMPARE (masked) COMPARE (gather) COMPARE (ones)
  COMPARE (interleaved)
}
