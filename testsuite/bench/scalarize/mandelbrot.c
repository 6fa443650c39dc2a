/* Counts Mandelbrot iterations for four points at a time.  */

#include "vectors.h"

void
kernel (i32x4 *out, const f32x4 *real, const f32x4 *imaginary, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      f32x4 x = splat (0), y = x;
      i32x4 steps = { 0 };
      for (int step = 0; step < 16; step++)
        {
          f32x4 xx = x * x, yy = y * y;
          i32x4 inside = xx + yy < 4.0f;
          if (!(inside[0] | inside[1] | inside[2] | inside[3]))
            break;
          steps -= inside;
          y = choose (inside, 2.0f * x * y + imaginary[i], y);
          x = choose (inside, xx - yy + real[i], x);
        }
      out[i] = steps;
    }
}
