/* A shift count that is in range as a whole may have parts that wrap, are negative or are cut short, and two counts
   in range may have a sum that is not. Splitting or merging the shifts must not change the result.  */
/* { dg-each-options "-O2" "-O3" "-Oz" } */
/* { dg-final { same-code-with-debug } } */

#include <stdint.h>
#define OPAQUE __attribute__((noipa))

#define SHIFTS(T) \
  OPAQUE T T##_wraps(T data, T s) { return data >> (s * 3 + 5); } \
  OPAQUE T T##_table(T s) { return (T) 0xd6a5c3f19e3779b9u >> (s * 4 + 12); } \
  OPAQUE T T##_below(T s) { return (T) 0xd6a5c3f19e3779b9u >> (s * 4 - 8); } \
  OPAQUE T T##_negative(int s) { return (T) 0xd6a5c3f19e3779b9u >> (s * 4 + 12); } \
  OPAQUE T T##_narrow(uint8_t s) { return (T) 0xd6a5c3f19e3779b9u >> (uint8_t) (s * 6 + 10); } \
  OPAQUE T T##_masked(T s) { return (T) 0xd6a5c3f19e3779b9u >> ((s * 5 + 20) & 31); } \
  OPAQUE T T##_twice(T data, unsigned m, unsigned n) { return data >> m >> n; } \
  OPAQUE T T##_twice_left(T data, unsigned m) { return data << m << 20; } \
  static void T##_check(void) \
  { \
    const T data = (T) 0xd6a5c3f19e3779b9u, top = 8 * sizeof (T) - 1, quarter = (T) 1 << (top - 1); \
    if (T##_wraps(data, 2) != data >> 11 || T##_wraps(data, -1) != data >> 2 \
        || T##_wraps(data, (T) -1 / 3) != data >> 4 \
        || T##_table(1) != data >> 16 || T##_table(-2) != data >> 4 || T##_table(quarter - 3) != data \
        || T##_below(2) != data || T##_below(9) != data >> 28 || T##_below((top + 5) / 4) != data >> (top - 3) \
        || T##_negative(-3) != data || T##_negative(-1) != data >> 8 \
        || T##_narrow(41) != data || T##_narrow(43) != data >> 12 \
        || T##_masked(3) != data >> 3 || T##_masked(1) != data >> 25 \
        || T##_twice(data, top, 1) != 0 || T##_twice(data, top - 2, top - 3) != 0 \
        || T##_twice_left(data, top - 19) != 0 || T##_twice_left(data, top - 20) != data << top) \
      __builtin_abort(); \
  }

SHIFTS(uint32_t)
SHIFTS(uint64_t)

OPAQUE int32_t twice_signed(int32_t data, unsigned m) { return data >> m >> 20; }

int main(void)
{
  uint32_t_check();
  uint64_t_check();
  if (twice_signed(-0x12345678, 20) != -1 || twice_signed(0x12345678, 20) != 0)
    __builtin_abort();
  return 0;
}
