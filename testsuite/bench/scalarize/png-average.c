/* Undoes PNG's average and up filters, where whole words are the best pieces.  */

#include "vectors.h"

void
kernel (u8x16 *out, const u8x16 *row, const u8x16 *above, size_t count)
{
  u8x16 left = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      u8x16 up = above[i];
      left = row[i] + ((left & up) + ((left ^ up) >> 1));
      out[i] = left;
    }
}
