/* Draws RGBA pixels over others, two at a time.  */

#include "vectors.h"

void
kernel (u8x8 *out, const u8x8 *top, const u8x8 *bottom, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      u16x8 source = CONVERT (top[i], u16x8);
      u16x8 target = CONVERT (bottom[i], u16x8);
      u16x8 alpha = SHUFFLE (source, source, 3, 3, 3, 3, 7, 7, 7, 7);
      u16x8 mixed = source * alpha + target * (255 - alpha) + 128;
      out[i] = CONVERT ((mixed + (mixed >> 8)) >> 8, u8x8);
    }
}
