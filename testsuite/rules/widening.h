#include <stdint.h>
#define OPAQUE __attribute__ ((noipa))
#define DATA 0x9e3779b9u

OPAQUE uint32_t by_8 (uint32_t s) { return DATA >> (s - 8); }
OPAQUE uint32_t by_24 (uint32_t s) { return DATA >> (s - 24); }
OPAQUE uint32_t scaled (uint32_t s) { return DATA >> (((s & 15) - 2) * 4); }

int
main (void)
{
  for (volatile unsigned n = 0; n < 32; n++)
    if (by_8 (n + 8) != DATA >> n || by_24 (n + 24) != DATA >> n
        || scaled (n / 4 + 2) != DATA >> (n & ~3))
      return 1;
  return 0;
}
