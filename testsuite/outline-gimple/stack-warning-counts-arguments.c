/* A function is still warned about when a body copies its large arguments.  */
/* { dg-do compile } */
/* { dg-options "-Oz -Wstack-usage=300" } */
/* { dg-peepx stress disable=outline-machine,outline-early,rules } */

#include "check.h"


struct large { long word[100]; } global;
NOIPA long take(struct large copy) { return copy.word[99]; }
volatile long tag;
#define BODY tag = take(global); tag += take(global);
NOIPA void first(void) { BODY tag = 1; } /* { dg-warning "stack usage" } */
NOIPA void second(void) { BODY tag *= 2; } /* { dg-warning "stack usage" } */

/* { dg-final { fired outline-late } } */
