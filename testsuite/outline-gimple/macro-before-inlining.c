/* The early pass takes a large macro while its uses still look alike.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,outline-late,rules } */

#include "check.h"


volatile unsigned trace;
#define ROUND(x, k) x = x * 0x9e3779b1u + k; x ^= x >> 13; trace = x;
#define HASH(x, k) ROUND(x, k) ROUND(x, 0x1234567) ROUND(x, k) ROUND(x, 0x7654321) ROUND(x, k)
#define DEFINE(n) NOIPA unsigned hash##n(unsigned x) { HASH(x, 1000 + n) return x; }
EIGHT(DEFINE)

__attribute__((peepx_off)) NOIPA unsigned expected(unsigned x, unsigned k) { HASH(x, k) return x; }

int main(void)
{
#define RUN(n) CHECK(hash##n(77) == expected(77, 1000 + n));
  EIGHT(RUN)
}

/* { dg-final { fired outline-early } } */
/* { dg-final { smaller-than-plain 0.8 } } */
