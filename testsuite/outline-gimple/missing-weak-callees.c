/* Arm's linkers make a direct call of a missing weak function do nothing.  A
   call through its address would fault.  */
/* { dg-options "-Oz -fno-pie -static" } */
/* { dg-each-options "" "-DWEAKREF" } */
/* { dg-peepx stress disable=outline-machine } */
/* { dg-require-backend arm aarch64 } */

#include "check.h"

volatile int v[8];
#ifdef WEAKREF
#define HOOK(k) static void hook##k(int) __attribute__((weakref("missing" #k)));
#else
#define HOOK(k) void hook##k(int) __attribute__((weak));
#endif
#define FUNCTION(k) \
  HOOK(k) \
  NOIPA void call##k(void) { v[0] = 1; v[1] = k; v[2] += k + 1; hook##k(k); v[6] = k; v[7] = v[1] + v[2]; }
EIGHT(FUNCTION)

#define CALL(k) call##k();
int main(void) { EIGHT(CALL) CHECK(v[7] == 43); }

/* { dg-final { fired outline } } */
