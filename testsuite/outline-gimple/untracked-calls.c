/* A call through a nocf_check pointer stays untracked.  */
/* { dg-do compile } */
/* { dg-options "-Oz -fcf-protection" } */
/* { dg-peepx stress disable=outline-machine } */
/* { dg-require-backend i386 } */

#include "check.h"

typedef void (*untracked)(int) __attribute__((nocf_check));
volatile int v[8];

#define FUNCTION(k) void call##k(untracked f) { v[0] = 1; v[1] = k; f(k); v[6] = k; v[7] = v[1] + v[2]; }
EIGHT(FUNCTION)

/* { dg-final { fired outline } } */
/* { dg-final { scan-assembler-not {\tcall\t\*} } } */
