/* Lanes that are unset or out of bounds, but that nothing uses, draw no warning.  */
/* { dg-do compile } */
/* { dg-each-options -O2 -O3 -Os } */
/* { dg-options "-Wall -Wextra -Winline -Wnull-dereference -Wstrict-overflow=5 -Warray-bounds=2" } */
/* { dg-no-vectors "" } */

#include "support/vectors.h"

int more (void);

void
filled_by_subscripts (s32x4 *out, int n)
{
  s32x4 v;
  for (int i = 0; i < 4; i++)
    v[(i + n) & 3] = more ();
  *out += v;
}

int
half_set (const s32x4 *in, int x)
{
  s32x4 v = *in;
  while (more ())
    v = v * x + (v > x);
  return v[0] + v[1];
}

void
set_and_used_together (u8x16 *p, int wanted)
{
  u8x16 v;
  if (wanted)
    v = p[0] + p[1];
  more ();
  if (wanted)
    p[2] = v ^ p[3];
}

/* { dg-final { fired scalarize } } */
