/* Checked code is outlined, and still runs.  */
/* { dg-each-options "-Oz -fsanitize=undefined -fsanitize-undefined-trap-on-error" "-Oz -fstack-protector-all" "-Oz -fsanitize=address" "-Oz -fcallgraph-info=su" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-backend i386 } */

#include "check.h"

volatile unsigned trace;
#define STIR(x) x = x * 0x9e3779b1u + 5; trace = x; x ^= x >> 13; trace = x; x *= 0x85ebca6bu; trace = x;

NOIPA unsigned first(unsigned x) { STIR(x) return x + 1; }
NOIPA unsigned second(unsigned x) { STIR(x) return x * 5; }

int main(void) { return first(3) - 1 != second(3) * 0xcccccccdu; }

/* { dg-final { fired outline-late } } */
