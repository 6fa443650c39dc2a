/* The vector types of the scalarizer's tests.  */

#pragma once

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
