/* A 32-tap FIR filter on floating-point samples.  */

#include "vectors.h"

typedef float window __attribute__ ((vector_size (16), aligned (4)));

void
kernel (float *out, const float *samples, const f32x4 *taps, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      f32x4 sum = splat (0);
      for (int j = 0; j < 8; j++)
        sum += taps[j] * *(const window *) &samples[i + 4 * j];
      sum += SHUFFLE (sum, sum, 2, 3, 0, 1);
      out[i] = sum[0] + sum[1];
    }
}
