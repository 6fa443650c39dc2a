/* Turns ASCII text to upper case, sixteen bytes at a time.  */

#include "vectors.h"

void
kernel (u8x16 *out, const u8x16 *text, const void *unused, size_t count)
{
  (void) unused;
  for (size_t i = 0; i < count; i++)
    {
      u8x16 c = text[i];
      out[i] = c ^ ((u8x16) ((c >= 'a') & (c <= 'z')) & 0x20);
    }
}
