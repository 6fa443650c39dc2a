/* What the inliner copied is shared again.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


struct buffer { unsigned char *next, *end; unsigned sum; };
NOIPA void refill(struct buffer *b) { b->next = b->end - 4; }

static inline __attribute__((always_inline)) unsigned next_byte(struct buffer *b)
{
  if (b->next == b->end)
    refill(b);
  b->sum = b->sum * 65599 + *b->next;
  return *b->next++;
}

NOIPA unsigned add(unsigned a, unsigned b) { return a + b; }
#define READ(n) NOIPA unsigned read##n(struct buffer *b) { return add(next_byte(b) << n, n); }
EIGHT(READ)

int main(void)
{
  static unsigned char bytes[] = { 1, 2, 3, 4 };
  struct buffer b = { bytes, bytes + 4 };
#define RUN(n) CHECK(read##n(&b) == ((n % 4 + 1) << n) + n);
  EIGHT(RUN)
}

/* { dg-final { fired outline } } */
/* { dg-final { smaller-than-plain } } */
