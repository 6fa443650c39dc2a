/* Tests a ray against boxes by the slab method.  */

#include "vectors.h"

void
kernel (float *distance, const f32x4 (*boxes)[2], const f32x4 *ray,
        size_t count)
{
  f32x4 origin = ray[0], inverse = 1.0f / ray[1];
  for (size_t i = 0; i < count; i++)
    {
      f32x4 a = (boxes[i][0] - origin) * inverse;
      f32x4 b = (boxes[i][1] - origin) * inverse;
      f32x4 enter = minimum (a, b), leave = maximum (a, b);
      enter = maximum (enter, SHUFFLE (enter, enter, 1, 2, 0, 3));
      enter = maximum (enter, SHUFFLE (enter, enter, 2, 0, 1, 3));
      leave = minimum (leave, SHUFFLE (leave, leave, 1, 2, 0, 3));
      leave = minimum (leave, SHUFFLE (leave, leave, 2, 0, 1, 3));
      distance[i] = enter[0] <= leave[0] ? enter[0] : -1.0f;
    }
}
