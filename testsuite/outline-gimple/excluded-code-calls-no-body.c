/* Excluded code calls no body, not even by inlining a function that has repeats.  */
/* { dg-options "-Oz -fno-early-inlining" } */
/* { dg-peepx stress disable=outline-machine,rules exclude=in_ram } */

#include "check.h"


volatile unsigned trace;
#define STIR(x) x = x * 0x9e3779b1u + 5; trace = x; x ^= x >> 13; trace = x; x *= 0x85ebca6bu; trace = x;

static unsigned once(unsigned x) { STIR(x) STIR(x) STIR(x) STIR(x) STIR(x) return x; }
NOIPA unsigned in_ram(unsigned x) { STIR(x) return x & 1 ? once(x) : x; }

int main(void) { return in_ram(3) != trace; }

/* { dg-final { scan-assembler-not {peepx\.shared} } } */
/* { dg-final { scan-remark {may be inlined into exempt code} } } */
