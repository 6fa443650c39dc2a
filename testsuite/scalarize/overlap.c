/* A load reads all its lanes before any later store, and each piece has the
   alignment and the right to alias of its vector.  */
/* { dg-each-options -O2 -Os } */
/* { dg-peepx scalarize=all } */
/* { dg-verify no-subscripts no-builtins } */

#include "support/check.h"

typedef unsigned loose __attribute__ ((vector_size (16), aligned (1), may_alias));
struct __attribute__ ((packed, may_alias)) record { char tag; u32x4 v; };

#define TO (p + 64 + n % 2)
#define FROM (p + 48 + n / 2)

TWICE (reverse, (char *p, int n),
  *(loose *) TO = __builtin_shuffle (*(loose *) FROM, (u32x4) { 3, 2, 1, 0 }) * 3;)

TWICE (late_use, (char *p, int n),
  u32x4 old = *(loose *) FROM;
  __builtin_memset (TO, 0x5a, 16);
  *(loose *) (TO + 16) += old + old[2];)

TWICE (packed, (char *p, int n),
  ((struct record *) TO)[n % 3].v ^= ((struct record *) FROM)->v >> 3;)

/* The store gives the memory that was just read a new type.  */
TWICE (retyped, (void *p, int n),
  f32x4 *reals = (f32x4 *) p + n / 64;
  s32x4 old = *(s32x4 *) p;
  *reals = (f32x4) { 1, 2, 3, 4 };
  ((s32x4 *) p)[2] = old >> 1;)

int
main (void)
{
  COMPARE (reverse) COMPARE (late_use) COMPARE (packed) COMPARE (retyped)
}

/* { dg-final { fired scalarize } } */
