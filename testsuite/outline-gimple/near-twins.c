/* Regions with the same operations in the same order are still different when their types differ in sign, or when
   their values are wired together differently. Each must give its own result.  */
/* { dg-each-options "-Oz" "-Os -fno-tree-vrp" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#define TWIN(name, wide, narrow, p, q) \
  __attribute__((noipa)) void name(wide *out, const narrow *in, wide a, wide b) \
  { \
    wide u = in[0], v = in[1]; \
    out[0] = a / b; \
    out[1] = a % v; \
    out[2] = a >> (b & 7); \
    out[3] = a < b; \
    out[4] = u > b ? u : b; \
    out[5] = p - q; \
    out[6] = (wide) ((long long) a * v >> 32); \
    out[7] = u ^ v; \
  }

TWIN(ss_ab, int, signed char, a, b)
TWIN(us_ab, unsigned, signed char, a, b)
TWIN(su_ab, int, unsigned char, a, b)
TWIN(uu_ab, unsigned, unsigned char, a, b)
TWIN(ss_ba, int, signed char, b, a)
TWIN(ss_uv, int, signed char, u, v)
TWIN(ss_vu, int, signed char, v, u)
TWIN(ss_au, int, signed char, a, u)

#define CHECK(name, wide, narrow, ...) \
  { \
    static const narrow in[] = { (narrow) -100, 7 }; \
    static const wide want[] = { __VA_ARGS__ }; \
    wide out[8]; \
    name(out, in, (wide) -1000, 3); \
    if (__builtin_memcmp(out, want, sizeof out)) \
      __builtin_abort(); \
  }

int main(void)
{
  CHECK(ss_ab, int, signed char, -333, -6, -125, 1, 3, -1003, -1, -101)
  CHECK(us_ab, unsigned, signed char, 1431655432, 5, 536870787, 0, -100u, -1003u, 6, -101u)
  CHECK(su_ab, int, unsigned char, -333, -6, -125, 1, 156, -1003, -1, 155)
  CHECK(uu_ab, unsigned, unsigned char, 1431655432, 5, 536870787, 0, 156, -1003u, 6, 155)
  CHECK(ss_ba, int, signed char, -333, -6, -125, 1, 3, 1003, -1, -101)
  CHECK(ss_uv, int, signed char, -333, -6, -125, 1, 3, -107, -1, -101)
  CHECK(ss_vu, int, signed char, -333, -6, -125, 1, 3, 107, -1, -101)
  CHECK(ss_au, int, signed char, -333, -6, -125, 1, 3, -900, -1, -101)
  return 0;
}

/* { dg-final { fired outline } } */
