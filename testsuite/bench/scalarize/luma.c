/* Converts four RGBA pixels at a time to grey.  */

#include "vectors.h"

void
kernel (u8x4 *out, const u8x16 *pixels, const void *unused, size_t count)
{
  (void) unused;
  for (size_t i = 0; i < count; i++)
    {
      u8x16 p = pixels[i];
      u16x4 red = CONVERT (SHUFFLE (p, p, 0, 4, 8, 12), u16x4);
      u16x4 green = CONVERT (SHUFFLE (p, p, 1, 5, 9, 13), u16x4);
      u16x4 blue = CONVERT (SHUFFLE (p, p, 2, 6, 10, 14), u16x4);
      out[i] = CONVERT ((red * 77 + green * 150 + blue * 29) >> 8, u8x4);
    }
}
