/* Encrypts blocks with ChaCha20, a row of the state to a vector.  */

#include "vectors.h"

#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define QUARTER_ROUNDS                                                         \
  a += b, d = ROTATE (d ^ a, 16), c += d, b = ROTATE (b ^ c, 12), a += b,      \
      d = ROTATE (d ^ a, 8), c += d, b = ROTATE (b ^ c, 7)

void
kernel (u32x4 *out, const u32x4 *text, const u32x4 *state, size_t count)
{
  u32x4 counter = state[3];
  for (size_t i = 0; i < count / 8; i++, out += 4, text += 4)
    {
      u32x4 a = state[0], b = state[1], c = state[2], d = counter;
      for (int round = 0; round < 10; round++)
        {
          QUARTER_ROUNDS;
          b = SHUFFLE (b, b, 1, 2, 3, 0);
          c = SHUFFLE (c, c, 2, 3, 0, 1);
          d = SHUFFLE (d, d, 3, 0, 1, 2);
          QUARTER_ROUNDS;
          b = SHUFFLE (b, b, 3, 0, 1, 2);
          c = SHUFFLE (c, c, 2, 3, 0, 1);
          d = SHUFFLE (d, d, 1, 2, 3, 0);
        }
      out[0] = text[0] ^ (a + state[0]);
      out[1] = text[1] ^ (b + state[1]);
      out[2] = text[2] ^ (c + state[2]);
      out[3] = text[3] ^ (d + counter);
      counter += (u32x4){ 1, 0, 0, 0 };
    }
}
