/* The check multiplies and divides without libgcc, and gets the same answers:
   blocks side by side pass it, and blocks that share a column do not.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define CELL int
#define CELLS 1200
#include "twice.h"

TWICE (blocks, (int n, int pitch, int from, int to, int *a, int *unused),
  int *source = a + from, *target = a + to;
  __asm__ ("" : "+r" (source), "+r" (target));
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      target[i * pitch + j] ^= source[i * pitch + j] >> 1;)

int
main (void)
{
  for (int shift = 0; shift < 90; shift++)
    {
      BOTH (blocks, 12, 37, 0, shift);
      BOTH (blocks, 12, 37, shift, 0);
    }
  return 0;
}

/* { dg-final { scan-remark-times "nest rescheduled" 1 } } */
/* { dg-final { scan-assembler-not {__aeabi_(lmul|u?ldivmod)|__(mul|u?div|u?mod)v?[dt]i3|__aeabi_idiv} } } */
