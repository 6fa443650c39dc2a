/* What GCC copies inline, knowing the alignment or the bytes, a body does too.
   A freestanding program may have no memcpy.  */
/* { dg-do compile } */
/* { dg-options "-Os -fno-pie" } */
/* { dg-peepx stress } */

#include "check.h"

volatile int v[8];
struct name { char bytes[8]; };
#define FUNCTION(k) \
  struct name to##k __attribute__((aligned(8))), from##k __attribute__((aligned(8))); \
  void step##k(int x) { v[1] = v[2] + x; to##k = from##k; v[5] = v[6] ^ x; v[7] = v[0] - x; }
EIGHT(FUNCTION)

/* { dg-final { fired outline-late } } */
/* { dg-final { scan-assembler-not {memcpy} } } */
