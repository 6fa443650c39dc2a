/* A leaf function may keep its locals below the stack pointer, just where a new call would put its return address.
   Those locals must survive the repeated arithmetic.  */
/* { dg-each-options "-Oz" "-Os -fno-omit-frame-pointer" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-final { fired outline-machine on aarch64 arm riscv } } */

#define STIR(x, y) \
  x = x * 0x9e3779b1u + y; y ^= x >> 13; \
  x = x * 0x85ebca6bu + y; y ^= x >> 11; \
  x = x * 0xc2b2ae35u + y; y ^= x >> 15; \
  x = x * 0x27d4eb2fu + y; y ^= x >> 7;

#define LEAF(name, k) \
  __attribute__((noipa)) unsigned name(unsigned x, unsigned y) \
  { \
    volatile unsigned keep[8]; \
    for (unsigned i = 0; i < 8; i++) \
      keep[i] = x + i * k; \
    STIR(x, y) \
    for (unsigned i = 0; i < 8; i++) \
      y = y * k + keep[i]; \
    return y; \
  }

LEAF(leaf0, 11) LEAF(leaf1, 13) LEAF(leaf2, 19) LEAF(leaf3, 23) LEAF(leaf4, 29)

static unsigned expected(unsigned x, unsigned y, unsigned k)
{
  static const volatile unsigned factor[] = { 0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu };
  static const volatile unsigned shift[] = { 13, 11, 15, 7 };
  unsigned first = x;
  for (int i = 0; i < 4; i++) {
    x = x * factor[i] + y;
    y ^= x >> shift[i];
  }
  for (unsigned i = 0; i < 8; i++)
    y = y * k + first + i * k;
  return y;
}

int main(void)
{
  static unsigned (*const leaf[])(unsigned, unsigned) = { leaf0, leaf1, leaf2, leaf3, leaf4 };
  static const unsigned k[] = { 11, 13, 19, 23, 29 };
  for (unsigned i = 0; i < 5; i++)
    if (leaf[i](1000 + i, 77) != expected(1000 + i, 77, k[i]))
      __builtin_abort();
  return 0;
}
