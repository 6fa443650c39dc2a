/* A shuffle of a constant reads no table from read-only data, which code in RAM
   may be unable to reach, and gives the stack protector nothing new to guard.  */
/* { dg-do compile } */
/* { dg-options "-O2 -fstack-protector" } */
/* { dg-no-vectors "" } */

#include "support/vectors.h"

void
weigh (u8x16 *v)
{
  v[1] = __builtin_shuffle ((u8x16){ 1, 0, 0, 0, 0, 0, 0, 0, 2 }, v[0]);
}

void
permute (u8x16 *v)
{
  v[2] = __builtin_shuffle (v[0], v[1]);
}

/* { dg-final { fired scalarize } } */
/* { dg-final { scan-assembler-not {__stack_chk|\.LC[0-9]|\.LANCHOR} } } */
