/* Tests a ray against triangles, after Moeller and Trumbore.  */

#include "vectors.h"

void
kernel (float *distance, const f32x4 (*triangles)[3], const f32x4 *ray,
        size_t count)
{
  f32x4 origin = ray[0], direction = ray[1];
  for (size_t i = 0; i < count; i++)
    {
      f32x4 first = triangles[i][1] - triangles[i][0];
      f32x4 second = triangles[i][2] - triangles[i][0];
      f32x4 p = cross (direction, second);
      float scale = 1.0f / dot3 (first, p);
      f32x4 offset = origin - triangles[i][0];
      float u = dot3 (offset, p) * scale;
      distance[i] = -1.0f;
      if (u < 0 || u > 1)
        continue;
      f32x4 q = cross (offset, first);
      float v = dot3 (direction, q) * scale;
      if (v >= 0 && u + v <= 1)
        distance[i] = dot3 (second, q) * scale;
    }
}
