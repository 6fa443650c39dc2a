/* A region cannot take in a join whose PHI has to stay: before inlining, that
   is one of the addresses of locals.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#include "check.h"

#define PICK \
  int *p, a, b, c; \
  if (i < 5) p = &a; else if (i > 8) p = &b; else p = &c;

NOIPA int constant(int i) { PICK *p = 10; b = 3; return *p + 2; }
NOIPA int variable(int i) { PICK *p = i; b = i + 1; return *p; }

int main(void) { CHECK(constant(9) == 5 && constant(1) == 12 && variable(9) == 10 && variable(6) == 6); }

/* { dg-final { scan-remark {phi-that-stays.c:12:.*outline-early: moved} } } */
