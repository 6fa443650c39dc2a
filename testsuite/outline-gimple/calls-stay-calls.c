/* A function of another module is bound at its first call, and may be protected
   or have versions.  Its address would be bound at once, or not at all.  */
/* { dg-do compile } */
/* { dg-each-options "-Oz -fPIE" "-Oz -fno-pie" "-Oz -fPIC" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress disable=outline-machine } */

#include "check.h"

volatile int v[8];
#define FUNCTION(k) \
  int foreign##k(int); \
  __attribute__((weak)) int replaceable##k(int x) { return x + k; } \
  void call##k(int x) { v[1] = v[2] + x; v[3] = foreign##k(x); v[4] = v[5] ^ x; v[6] = replaceable##k(x); v[7] = v[0] - x; }
EIGHT(FUNCTION)

/* { dg-final { fired outline-late } } */
/* On RISC-V, GCC itself calls a weak function through t1.  */
/* { dg-final { scan-assembler-not {(?n)^\t(?!\.(?:globl|global|weak|type|size)\s|(?:call|bl)\s|la\tt1,).*(?:foreign|replaceable)\d} } } */
