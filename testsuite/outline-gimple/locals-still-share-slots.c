/* Variables whose lives end inside a region still share their stack slots.  */
/* { dg-options "-Oz -Wframe-larger-than=700" } */
/* { dg-peepx stress disable=outline-machine,outline-early,rules } */

#include "check.h"


NOIPA int fill(char *p, int x) { p[0] = x; return x & 1; }
volatile int tag;
#define SCOPE(n) { char buffer[400]; fill(buffer, n); if (fill(buffer + 1, n)) tag = buffer[0]; } tag += 7; tag *= 3;
NOIPA void scopes(void) { SCOPE(1) fill((char *) &tag, 1); SCOPE(2) tag = 0; SCOPE(3) }

int main(void)
{
  scopes();
  CHECK(tag == 30);
}

/* { dg-final { fired outline-late } } */
