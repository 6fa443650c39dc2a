/* A function that had a frame during a call does not lose it by jumping to a body.  */
/* { dg-options "-Os -fno-omit-frame-pointer" } */
/* { dg-peepx stress disable=outline-machine } */
/* { dg-require-backend i386 aarch64 } */

#include "check.h"

volatile int v[8];
void *wanted;
int found;

NOIPA void walk(int k) {
  for (void **frame = __builtin_frame_address(0); frame != wanted; frame = frame[0])
    found++;
}

#define FUNCTION(k) NOIPA void twin##k(int x) { v[1] = v[2] + x; walk(k); v[3] = v[4] - x; }
EIGHT(FUNCTION)

int main(void) {
  wanted = __builtin_frame_address(0);
  twin3(1);
  /* Those of walk, of the body and of the twin.  */
  CHECK(found >= 3);
}

/* { dg-final { fired outline } } */
