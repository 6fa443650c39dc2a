/* Inlining brings the call of an early body into main, which is start-up code.
   The body is inlined there, though it has no early debug entry.  */
/* { dg-each-options "-Os -g" "-Os -g -fPIC" "-Oz -g -flto" } */
/* { dg-peepx stress } */
#include "nor.h"

typedef volatile unsigned *port;
static void once (port r, unsigned a) { UNLOCK (r); r[0] = a; }
__attribute__ ((noipa)) static void wipe (port r, unsigned a) { UNLOCK (r); r[5] = a; }
__attribute__ ((noipa)) static void put (port r, unsigned a) { UNLOCK (r); r[6] = a; }
void (*volatile used[]) (port, unsigned) = { wipe, put };
static unsigned registers[8];
port volatile chosen = registers;

int
main (void)
{
  used[0] (chosen, 3);
  once (chosen, registers[5]);
  return registers[0] != 3 || registers[2] != 3;
}

/* { dg-final { fired outline-early } } */
/* { dg-final { same-code-with-debug } } */
