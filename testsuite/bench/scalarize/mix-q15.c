/* Mixes two channels of 16-bit audio, with gain and saturation.  */

#include "vectors.h"

static inline i32x4
clamp (i32x4 x)
{
  i32x4 high = x > 32767, low = x < -32768;
  x = (x & ~high) | (high & 32767);
  return (x & ~low) | (low & -32768);
}

void
kernel (i16x4 *out, const i16x4 (*in)[2], const int16_t *gain, size_t count)
{
  int32_t left = gain[0] / 2, right = gain[1] / 2;
  for (size_t i = 0; i < count; i++)
    {
      i32x4 sum = CONVERT (in[i][0], i32x4) * left
                  + CONVERT (in[i][1], i32x4) * right;
      out[i] = CONVERT (clamp (sum >> 13), i16x4);
    }
}
