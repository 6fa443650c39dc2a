/* A message with most kinds of field, there and back, whole and damaged.  */

#include "check.h"

#include <pb_decode.h>
#include <pb_encode.h>

typedef struct { int32_t x, y; } Point;
typedef struct
{
  uint32_t id;
  bool has_time;
  int64_t time;
  char name[16];
  pb_size_t samples_count;
  int32_t samples[5];
  pb_size_t path_count;
  Point path[3];
  double level;
  PB_BYTES_ARRAY_T (8) key;
  pb_size_t which_value;
  union { bool on; uint32_t mask; } value;
} Reading;

#define Point_FIELDLIST(X, a)                                                  \
  X (a, STATIC, REQUIRED, SINT32, x, 1) X (a, STATIC, SINGULAR, INT32, y, 2)
#define Point_CALLBACK NULL
#define Point_DEFAULT NULL
PB_BIND (Point, Point, AUTO)

#define Reading_FIELDLIST(X, a)                                                \
  X (a, STATIC, REQUIRED, UINT32, id, 1)                                       \
  X (a, STATIC, OPTIONAL, SINT64, time, 2)                                     \
  X (a, STATIC, SINGULAR, STRING, name, 3)                                     \
  X (a, STATIC, REPEATED, INT32, samples, 4)                                   \
  X (a, STATIC, REPEATED, MESSAGE, path, 5)                                    \
  X (a, STATIC, SINGULAR, DOUBLE, level, 6)                                    \
  X (a, STATIC, SINGULAR, BYTES, key, 7)                                       \
  X (a, STATIC, ONEOF, BOOL, (value, on, value.on), 8)                         \
  X (a, STATIC, ONEOF, FIXED32, (value, mask, value.mask), 300)
#define Reading_CALLBACK NULL
#define Reading_DEFAULT NULL
#define Reading_path_MSGTYPE Point
PB_BIND (Reading, Reading, 2)

static const Reading original
    = { 70000, true, -5000000000, "boiler", 4, { 1, -1, 300, 1 << 30 }, 2, { { -3, 4 }, { 500, 0 } },
        2.5, { 3, { 9, 0, 7 } }, 300, { .mask = 0xdeadbeef } };

int
main (void)
{
  static Reading back;
  pb_byte_t bytes[128];
  pb_ostream_t out = pb_ostream_from_buffer (bytes, sizeof bytes);
  REQUIRE (pb_encode (&out, &Reading_msg, &original));
  show ("encoded", bytes, out.bytes_written);
  pb_istream_t in = pb_istream_from_buffer (bytes, out.bytes_written);
  REQUIRE (pb_decode (&in, &Reading_msg, &back) && !memcmp (&back, &original, sizeof back));
  for (size_t bit = 0; bit < 8 * out.bytes_written; bit++)
    {
      bytes[bit / 8] ^= 1 << bit % 8;
      in = pb_istream_from_buffer (bytes, out.bytes_written);
      const bool whole = pb_decode (&in, &Reading_msg, &back);
      show (whole ? "decoded" : PB_GET_ERROR (&in), &back, sizeof back);
      bytes[bit / 8] ^= 1 << bit % 8;
    }
  exit (0);
}
