/* What the scalarizer's tests share.  They include no header of the C library,
   so that they also run where there is none.  */

#define VECTOR(name, lane, count)                                              \
  typedef lane name __attribute__ ((vector_size (count * sizeof (lane))))
VECTOR (u8x4, unsigned char, 4);
VECTOR (s8x4, signed char, 4);
VECTOR (u8x16, unsigned char, 16);
VECTOR (s8x16, signed char, 16);
VECTOR (s16x4, short, 4);
VECTOR (s16x8, short, 8);
VECTOR (u16x8, unsigned short, 8);
VECTOR (s32x4, int, 4);
VECTOR (u32x4, unsigned, 4);
VECTOR (u32x16, unsigned, 16);
VECTOR (u64x1, unsigned long long, 1);
VECTOR (u64x2, unsigned long long, 2);
VECTOR (f32x4, float, 4);

/* Defines NAME, and NAME_ref that is the same but not optimized.  */
#define TWICE(name, parameters, ...)                                           \
  __attribute__ ((noipa)) void name parameters { __VA_ARGS__ }                 \
  __attribute__ ((noipa, optimize ("O0"))) void name##_ref parameters          \
  {                                                                            \
    __VA_ARGS__                                                                \
  }

#define EXPECT(condition) ((condition) ? (void) 0 : __builtin_abort ())

static unsigned char got[512] __attribute__ ((aligned (64)));
static unsigned char want[512] __attribute__ ((aligned (64)));

/* Fills both buffers alike.  An odd ROUND draws from the edges of the ranges, so
   that lanes are often equal.  */
__attribute__ ((noipa, optimize ("O0"), unused)) static void
fill (int round)
{
  static const unsigned char edges[] = { 0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff };
  static unsigned state = 1;
  for (unsigned i = 0; i < sizeof got; i++)
    {
      state = state * 1664525 + 1013904223;
      got[i] = want[i] = round & 1 ? edges[state >> 29] : state >> 24;
    }
}

/* Calls both versions of F, on a buffer and a number, and compares.  */
#define COMPARE(f)                                                             \
  for (int round = 0; round < 64; round++)                                     \
    {                                                                          \
      fill (round);                                                            \
      f ((void *) got, round), f##_ref ((void *) want, round);                 \
      EXPECT (__builtin_memcmp (got, want, sizeof got) == 0);                  \
    }
