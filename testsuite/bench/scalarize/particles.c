/* Moves particles under softened gravity from eight attractors.  */

#include "vectors.h"

void
kernel (f32x4 (*out)[2], const f32x4 (*in)[2], const f32x4 *attractors,
        size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      f32x4 position = in[i][0], pull = splat (0);
      for (int j = 0; j < 8; j++)
        {
          f32x4 towards = attractors[j] - position;
          pull += towards * (attractors[j][3] / (dot3 (towards, towards) + 1));
        }
      f32x4 velocity = in[i][1] * 0.99f + pull * 0.01f;
      out[i][0] = position + velocity * 0.01f;
      out[i][1] = velocity;
    }
}
