/* At -Oz, size comes first.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#include "check.h"


volatile unsigned trace;
#define STIR(x) x = x * 0x9e3779b1u + 5; trace = x; x ^= x >> 13; trace = x; x *= 0x85ebca6bu; trace = x;

__attribute__((hot)) NOIPA unsigned first(unsigned x) { STIR(x) return x + 1; }
__attribute__((hot)) NOIPA unsigned second(unsigned x) { STIR(x) return x * 5; }

__attribute__((peepx_off)) int main(void) { return first(3) - 1 != second(3) * 0xcccccccdu; }

/* { dg-final { fired outline } } */
