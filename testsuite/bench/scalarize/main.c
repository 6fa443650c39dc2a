/* Runs a kernel once, between two marks that show in QEMU's trace, and prints
   a checksum of what it wrote.  */

#include <stdint.h>
#include <stdio.h>

enum
{
  COUNT = 32,
  WORDS = COUNT * 128 / 4
};

void kernel (void *out, const void *first, const void *second, size_t count);

static uint32_t out[WORDS] __attribute__ ((aligned (32)));
static uint32_t in[2][WORDS] __attribute__ ((aligned (32)));

__attribute__ ((noipa)) void
mark (void)
{
}

int
main (void)
{
  /* Each word is a float between 1/8 and 2 in size, and fit for any integer.  */
  uint32_t state = 1;
  for (int i = 0; i < 2 * WORDS; i++)
    {
      state = state * 1664525 + 1013904223;
      in[i / WORDS][i % WORDS] = (state & 0x80000000) | 0x3e000000
                                 | (state >> 6 & 0x01ffffff);
    }

  mark ();
  kernel (out, in[0], in[1], COUNT);
  mark ();

  uint32_t sum = 0;
  for (int i = 0; i < WORDS; i++)
    sum = sum * 31 + out[i];
  printf ("%08x\n", (unsigned) sum);
  return 0;
}
