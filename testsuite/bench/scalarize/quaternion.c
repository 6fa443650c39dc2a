/* Composes rotations and turns a vector by each, through calls by value.  */

#include "vectors.h"

__attribute__ ((noinline)) f32x4
compose (f32x4 a, f32x4 b)
{
  const f32x4 sign = { 1, 1, 1, -1 };
  return SHUFFLE (a, a, 3, 3, 3, 3) * b
         + (SHUFFLE (a, a, 0, 1, 2, 0) * SHUFFLE (b, b, 3, 3, 3, 0)
            + SHUFFLE (a, a, 1, 2, 0, 1) * SHUFFLE (b, b, 2, 0, 1, 1))
               * sign
         - SHUFFLE (a, a, 2, 0, 1, 2) * SHUFFLE (b, b, 1, 2, 0, 2);
}

void
kernel (f32x4 *out, const f32x4 (*in)[2], const f32x4 *base, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      f32x4 q = compose (*base, in[i][0]), v = in[i][1];
      f32x4 twice = cross (q, v) * 2.0f;
      out[i] = v + twice * q[3] + cross (q, twice);
    }
}
