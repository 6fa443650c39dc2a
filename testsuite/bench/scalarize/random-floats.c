/* Draws floating-point numbers from four xorshift generators.  */

#include "vectors.h"

void
kernel (f32x4 *out, const void *unused, const u32x4 *seed, size_t count)
{
  u32x4 state = *seed;
  (void) unused;
  for (size_t i = 0; i < count; i++)
    {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
      out[i] = (f32x4) (state >> 9 | 0x3f800000) - 1.0f;
    }
}
