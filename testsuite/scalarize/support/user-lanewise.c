/* Nothing defines the vector functions, so this links only if the lines of
   user.rules replace every call.  */

#include "check.h"

s32x4 vector_scale (s32x4, int);
s32x4 vector_larger_of (s32x4, s32x4);

static int
scale (int lane, int factor)
{
  return lane * factor + 1;
}

__attribute__ ((noipa)) void
compute (s32x4 *p, int factor)
{
  p[0] = vector_larger_of (vector_scale (p[0], factor), p[1]);
}

int
main (void)
{
  s32x4 v[] = { { 1, -2, 3, -4 }, { 0, 0, 40, -50 } };
  compute (v, 10);
  EXPECT (v[0][0] == 11 && v[0][1] == 0 && v[0][2] == 40 && v[0][3] == -39);
}
