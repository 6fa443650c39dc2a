/* The types and helpers that the benchmark's programs share.  Each program
   defines `kernel', which works on COUNT items of at most 128 bytes.  */

#include <stddef.h>
#include <stdint.h>

#define VECTOR(name, lane, count)                                              \
  typedef lane name __attribute__ ((vector_size (count * sizeof (lane))))
VECTOR (f32x4, float, 4);
VECTOR (f32x8, float, 8);
VECTOR (f64x2, double, 2);
VECTOR (i32x4, int32_t, 4);
VECTOR (u32x4, uint32_t, 4);
VECTOR (i32x8, int32_t, 8);
VECTOR (i16x4, int16_t, 4);
VECTOR (i16x8, int16_t, 8);
VECTOR (u16x4, uint16_t, 4);
VECTOR (u16x8, uint16_t, 8);
VECTOR (u8x4, uint8_t, 4);
VECTOR (u8x8, uint8_t, 8);
VECTOR (u8x16, uint8_t, 16);

#define SHUFFLE __builtin_shufflevector
#define CONVERT __builtin_convertvector

static inline f32x4
splat (float x)
{
  return (f32x4){ x, x, x, x };
}

static inline f32x4
choose (i32x4 mask, f32x4 a, f32x4 b)
{
  return (f32x4) ((mask & (i32x4) a) | (~mask & (i32x4) b));
}

static inline f32x4
minimum (f32x4 a, f32x4 b)
{
  return choose (a < b, a, b);
}

static inline f32x4
maximum (f32x4 a, f32x4 b)
{
  return choose (a > b, a, b);
}

static inline float
dot3 (f32x4 a, f32x4 b)
{
  f32x4 product = a * b;
  return product[0] + product[1] + product[2];
}

static inline f32x4
cross (f32x4 a, f32x4 b)
{
  return SHUFFLE (a, a, 1, 2, 0, 3) * SHUFFLE (b, b, 2, 0, 1, 3)
         - SHUFFLE (a, a, 2, 0, 1, 3) * SHUFFLE (b, b, 1, 2, 0, 3);
}
