/* { dg-options "-O2 -fno-tree-pre -fplugin=./mine.so" } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */

#define OPAQUE __attribute__ ((noipa))
typedef unsigned word;

word calls, cell;
OPAQUE void call (void) { calls++; }

OPAQUE word in_if (word x, word y) { if ((x | y) == (x & y)) call (); return 0; }
OPAQUE word opposite (word x, word y) { if ((x | y) != (x & y)) call (); return 0; }
OPAQUE word stored (word x, word y) { return (x | y) != (x & y); }
/* { dg-final { scan-remark ":11:.*applied or-equals-and " } } */
/* { dg-final { scan-remark ":12:.*applied or-equals-and " } } */
/* { dg-final { scan-remark ":13:.*applied or-equals-and " } } */

OPAQUE word below (word x, word y) { return x * x < 4242; }
OPAQUE word not_below (word x, word y) { if (x * x >= 4242) call (); return 0; }
OPAQUE word up_to (word x, word y) { return x * x <= 4242; }
/* { dg-final { scan-remark ":18:.*applied product-below " } } */
/* { dg-final { scan-remark ":19:.*applied product-below " } } */
/* { dg-final { scan-remark-not ":20:.*applied product-below " } } */

OPAQUE int load (int x, int y, int a, int b) { return (x ^ 99) < y ? *(int *) &cell : b; }
OPAQUE int arms (int x, int y, int a, int b) { return (x ^ 99) < y ? a : b; }
OPAQUE int mirrored (int x, int y, int a, int b) { return y <= (x ^ 99) ? b : a; }
OPAQUE int sum_in_arm (int x, int y, int a, int b) { return (x ^ 99) < y ? a + b : b; }
OPAQUE int quotient (int x, int y, int a, int b) { return (x ^ 99) < y ? a / b : b; }
OPAQUE int returns (int x, int y, int a, int b) { if (a == 1) { call (); return 3; } return (x ^ 99) < y ? a : b; }
/* { dg-final { scan-remark ":25:.*select-by-mask .*only one arm" } } */
/* { dg-final { scan-remark ":26:.*applied select-by-mask " } } */
/* { dg-final { scan-remark ":27:.*applied select-by-mask " } } */
/* { dg-final { scan-remark ":28:.*applied select-by-mask " } } */
/* { dg-final { scan-remark ":29:.*select-by-mask .*only one arm" } } */
/* { dg-final { scan-remark ":30:.*applied select-by-mask " } } */

OPAQUE word inner (word x, word y) { word t = x == 55 ? y * 3 : 0; cell = t; return t * calls; }
OPAQUE word least (word x, word y) { x ^= 66; return x < y ? x : y; }
OPAQUE word nested (word x, word y) { return x == 11 ? y : x > 22 ? y * y : 9; }
OPAQUE word narrow_in_arm (word x, word y) { return x < 33 ? x * 7 : 256; }
OPAQUE word field (word x, word y) { return (x - 4545) / 8 % 4; }
OPAQUE word rotated (word x, word y) { x += x; return x << 3 | x >> 29; }
/* { dg-final { scan-remark ":38:.*applied select-in-product " } } */
/* { dg-final { scan-remark ":39:.*applied least-by-mask " } } */
/* { dg-final { scan-remark ":40:.*applied select-in-select " } } */
/* { dg-final { scan-remark-not ":41:.*applied known-to-be-zero " } } */
/* { dg-final { scan-remark ":42:.*applied remainder-of-difference " } } */
/* { dg-final { scan-remark ":43:.*applied rotate-double " } } */

OPAQUE word far_off (word x, word y) { word t = x == 55 ? y : 0; if (y & 1) call (); return t * calls; }
/* { dg-final { scan-remark ":51:.*applied select-in-product " } } */

OPAQUE word promoted (word x, word y) { unsigned char c = x * y; return c == 'q'; }
OPAQUE word low_byte (word x, word y) { return (word) (unsigned char) x * 1001; }
/* { dg-final { scan-remark ":54:.*applied promoted-byte " } } */
/* { dg-final { scan-remark ":55:.*applied there-and-back " } } */

int
main (void)
{
  static word (*const pairs[]) (word, word) = { in_if, opposite, stored, below, not_below, up_to, inner, least,
                                                nested, narrow_in_arm, field, rotated, far_off, promoted, low_byte };
  static int (*const selects[]) (int, int, int, int) = { load, arms, mirrored, sum_in_arm, quotient, returns };
  static const word inputs[] = { 0, 1, 11, 22, 23, 32, 33, 55, 65, 66, 99, 4545, 0x7fffffff, 0x80000000, -1 };
  enum { count = sizeof inputs / sizeof *inputs };
  word hash = 0;
  for (int i = 0; i < count * count; i++)
    {
      const word x = inputs[i % count], y = inputs[i / count];
      const int is_taken = ((int) x ^ 99) < (int) y;
      for (word f = 0; f < sizeof pairs / sizeof *pairs; f++)
        hash = hash * 31 + pairs[f](x, y);
      for (word f = 0; f < sizeof selects / sizeof *selects; f++)
        hash = hash * 31 + selects[f](x, y, is_taken ? i % 3 : 0x7fffffff, is_taken ? 7 : i % 2);
    }
  __builtin_printf ("%x %u\n", hash, calls);
  return 0;
}
