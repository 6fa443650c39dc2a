/* Firmware calls assembly routines that lack `.thumb_func'.  Their symbols are
   even, and a call through an even pointer would leave Thumb state.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine } */
/* { dg-require-backend arm } */

#include "check.h"

volatile int v[8];
#define FUNCTION(k) \
  __asm__(".pushsection .text\n.syntax unified\n.thumb\n.global add" #k "\n" \
          "add" #k ": adds r0, #" #k "\nbx lr\n.popsection"); \
  int add##k(int); \
  NOIPA void call##k(int x) { v[1] = v[2] + x; v[3] = v[4] - x; v[0] = add##k(x); v[5] = v[6] ^ x; v[7] = v[0] - x; }
EIGHT(FUNCTION)

#define CALL(k) call##k(1); CHECK(v[7] == k);
int main(void) { EIGHT(CALL) }

/* { dg-final { fired outline-late } } */
