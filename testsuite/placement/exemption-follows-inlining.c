/* { dg-each-options "-Os" "-Oz -g" "-Os -flto" } */
/* { dg-peepx stress exclude=excluded } */
/* { dg-final { fired outline } } */
/* { dg-final { scan-remark-not {inlining.c:(8|9|1[0-3]):.*optimized: +peepx} } } */
#include "nor.h"

typedef volatile unsigned *port;
__attribute__ ((peepx_off)) __attribute__ ((always_inline)) static inline void timed (port r) { UNLOCK (r); }
__attribute__ ((always_inline)) static inline void excluded (port r) { UNLOCK (r); r[0]++; }
__attribute__ ((noipa)) void one (port r) { timed (r); r[0] = 1; }
__attribute__ ((noipa)) void two (port r) { r[0] = 2; timed (r); }
__attribute__ ((noipa)) void three (port r) { excluded (r); r[0] = 3; }
__attribute__ ((noipa)) void four (port r) { r[0] = 4; excluded (r); }

__attribute__ ((noipa)) void five (port r) { UNLOCK (r); r[0] = 5; }
__attribute__ ((noipa)) void six (port r) { r[0] = 6; UNLOCK (r); }

int
main (void)
{
  unsigned r[8] = { 0 };
  one (r), two (r), three (r), four (r), five (r), six (r);
  return r[0] != 6;
}
