/* Some operands must be constants when code is emitted. Regions that differ only in such operands must still compile,
   and each must keep its own.  */
/* { dg-each-options "-Oz" "-Os -g" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#if defined __x86_64__
#define ADD(x, k) __asm__("addl %1, %0" : "+r"(x) : "i"(k) : "cc")
#elif defined __aarch64__
#define ADD(x, k) __asm__("add %w0, %w0, %1" : "+r"(x) : "I"(k))
#elif defined __thumb2__
#define ADD(x, k) __asm__("adds %0, %0, %1" : "+l"(x) : "I"(k) : "cc")
#else
#define ADD(x, k) ({ __asm__("" : "+r"(x) : "i"(k)); x += k; })
#endif

/* A field's place and a bit-field's width are constants of the same kind. */
struct fields { unsigned plain0, plain1, plain2, plain3, bits0 : 3, bits1 : 5, bits2 : 7, bits3 : 9; };

#define REGION(name, id, rw) \
  __attribute__((noipa)) unsigned name(unsigned x, const unsigned *p, struct fields *s) \
  { \
    for (int i = 0; i < 4; i++) { \
      __builtin_prefetch(p + i + 1, rw, id); \
      x = x * 0x9e3779b1u + p[i]; \
      ADD(x, 10 + id); \
      x ^= x >> 13; \
      x = x * 0x85ebca6bu + s->plain##id; \
      x ^= x >> 11; \
      s->bits##id = x; \
      x = x * 0xc2b2ae35u + s->bits##id; \
    } \
    return x; \
  }

REGION(region0, 0, 0) REGION(region1, 1, 1) REGION(region2, 2, 0) REGION(region3, 3, 1)

int main(void)
{
  static unsigned (*const region[])(unsigned, const unsigned *, struct fields *) =
    { region0, region1, region2, region3 };
  static const unsigned data[] = { 5, 50, 500, 5000, 0 };
  for (unsigned id = 0; id < 4; id++) {
    struct fields s = { 100, 200, 300, 400, 0, 0, 0, 0 };
    volatile unsigned x = 99, bits = 0;
    for (int i = 0; i < 4; i++) {
      x = x * 0x9e3779b1u + data[i] + 10 + id;
      x = (x ^ x >> 13) * 0x85ebca6bu + 100 * (id + 1);
      x ^= x >> 11;
      bits = x & ((8u << 2 * id) - 1);
      x = x * 0xc2b2ae35u + bits;
    }
    if (region[id](99, data, &s) != x || (unsigned) (s.bits0 + s.bits1 + s.bits2 + s.bits3) != bits)
      __builtin_abort();
  }
  return 0;
}

/* { dg-final { fired outline } } */
