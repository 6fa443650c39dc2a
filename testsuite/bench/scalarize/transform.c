/* Transforms points by a 4x4 matrix.  */

#include "vectors.h"

void
kernel (f32x4 *out, const f32x4 *points, const f32x4 *matrix, size_t count)
{
  f32x4 x = matrix[0], y = matrix[1], z = matrix[2], w = matrix[3];
  for (size_t i = 0; i < count; i++)
    {
      f32x4 p = points[i];
      out[i] = x * p[0] + y * p[1] + z * p[2] + w * p[3];
    }
}
