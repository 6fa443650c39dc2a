/* Nor does excluded code get a body from a function that it names by its
   address, or finds in a table.  */
/* { dg-options "-Oz -fno-early-inlining" } */
/* { dg-peepx stress disable=outline-machine,outline-late,rules exclude=in_ram } */

#include "check.h"

volatile unsigned trace;
#define STIR(k) x = x * 0x9e3779b1u + 5; trace = x; x ^= x >> 13; trace = x; x *= 0x85ebca6bu; trace = x;

static unsigned passed(unsigned x) { EIGHT(STIR) return x; }
static unsigned listed(unsigned x) { trace = 1; EIGHT(STIR) return x; }
static const struct driver { unsigned (*step)(unsigned); } driver = { listed };

static unsigned apply(unsigned (*step)(unsigned), unsigned x) { return step(x); }
static unsigned drive(const struct driver *which, unsigned x) { return which->step(x); }
NOIPA unsigned in_ram(unsigned x) { return drive(&driver, apply(passed, x)); }

int main(void) { return in_ram(3) != trace; }

/* { dg-final { scan-assembler-not {peepx\.shared} } } */
/* { dg-final { scan-remark-times {may be inlined into exempt code} 4 } } */
