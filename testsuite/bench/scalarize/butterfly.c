/* One stage of an FFT on complex doubles.  */

#include "vectors.h"

void
kernel (f64x2 *out, const f64x2 *in, const f64x2 *twiddles, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      f64x2 w = twiddles[i], even = in[2 * i], odd = in[2 * i + 1];
      f64x2 turned = SHUFFLE (w, w, 0, 0) * odd
                     + SHUFFLE (w, -w, 3, 1) * SHUFFLE (odd, odd, 1, 0);
      out[i] = even + turned;
      out[i + count] = even - turned;
    }
}
