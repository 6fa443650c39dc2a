/* Gives work to the rules of this folder, and prints a sum of the results.  */

typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long u64;
int printf (const char *, ...);

#define KEEP __attribute__ ((noipa))

KEEP u32 select32 (u32 x, u32 z, u32 m) { return (~m & z) + x; }
KEEP u64 select64 (u64 x, u64 z, u64 m) { return (~m & z) + x; }
KEEP int negated (int x, int z) { u32 t = (x >> 3) * (u32) z; return -t; }

KEEP u32 factor_or (u32 a, u32 b, u32 c) { u32 t = a << 3; t |= b; return t | c << 3; }
KEEP u64 factor_xor (u64 a, u64 b, u64 c) { u64 t = a << 3; t ^= b; return t ^ c << 3; }
KEEP u32 clear (u32 x, u32 y) { y *= 48; u32 t = x + y; return t & 15; }
KEEP u32 not_clear (u32 x, u32 y) { y *= 48; u32 t = x + y; return t & 31; }
KEEP int halves (u32 x) { u32 t = x >> 1; return t < 1000; }

KEEP void
halves_at (u32 *p)
{
  p[0] = 0;
  p[1] = 0;
}

KEEP void
volatile_halves (volatile u32 *p)
{
  p[2] = 0;
  p[3] = 0;
}

int
main (void)
{
  static const u64 inputs[] = { 0, 1, 7, 1999, 2000, 0x80000000, -1, 0x123456789abcdef };
  u64 sum = 0;
  for (int i = 0; i < 512; i++)
    {
      u64 a = inputs[i % 8], b = inputs[i / 8 % 8], c = inputs[i / 64];
      u32 words[5] = { a, b, c, a, b };
      halves_at (words);
      volatile_halves (words + 1);
      u64 results[] = { select32 (a, b, c), select64 (a, b, c), negated (a, b), factor_or (a, b, c),
                        factor_xor (a, b, c), clear (a, b), not_clear (a, b), halves (a),
                        words[1], words[2], words[4] };
      for (unsigned j = 0; j < sizeof results / sizeof *results; j++)
        sum = (sum * 31 + results[j]) ^ sum >> 17;
    }
  printf ("%lx\n", sum);
  return 0;
}
