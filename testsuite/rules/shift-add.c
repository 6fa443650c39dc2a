/* A constant leaves a shift count, in each way that it may be written.  */
/* { dg-each-options "-O2" "-Oz" } */

#include <stdint.h>
#define OPAQUE __attribute__ ((noipa))
#define DATA 0xd6a5c3f19e3779b9u

OPAQUE uint64_t scaled (uint32_t s) { return DATA >> ((s & 7) * 5 + 3); }
/* { dg-final { scan-remark ":8:.*applied shift-add " } } */
OPAQUE uint32_t on_the_left (uint32_t s) { return (uint32_t) DATA >> (9 + (s & 7)); }
/* { dg-final { scan-remark ":10:.*applied shift-add " } } */
OPAQUE int64_t is_signed (int s) { return (int64_t) DATA >> ((s & 7) * 3 + 20); }
/* { dg-final { scan-remark ":12:.*applied shift-add " } } */
OPAQUE uint64_t factored (uint32_t s) { return DATA >> (((s & 7) + 3) * 4); }
/* { dg-final { scan-remark ":14:.*applied shift-add-scaled " } } */
OPAQUE uint32_t subtracts (uint32_t s) { return 0x79b9u >> ((s & 15) - 8); }
/* { dg-final { scan-remark ":16:.*applied shift-subtract " } } */
OPAQUE uint64_t wide_count (uint64_t s) { return DATA >> ((s & 7) * 5 + 3); }
/* { dg-final { scan-remark ":18:.*applied shift-add " } } */

OPAQUE uint64_t byte_index (uint8_t s) { return DATA >> (s * 4 + 8); }
/* { dg-final { scan-remark ":21:.*applied shift-add-scaled " } } */
OPAQUE uint64_t long_index (uint64_t s) { return DATA >> ((s & 7) * 4 + 8); }
/* { dg-final { scan-remark ":23:.*applied shift-add-scaled " } } */
OPAQUE uint64_t by_a_shift (uint32_t s) { return DATA >> (((s & 7) + 2) << 2); }
/* { dg-final { scan-remark ":25:.*applied shift-add-scaled " } } */
OPAQUE int32_t signed_data (int s) { return (int32_t) -0x1234 >> ((s & 15) - 3); }
/* { dg-final { scan-remark ":27:.*applied shift-subtract " } } */
OPAQUE uint64_t scaled_back (uint32_t s) { return (DATA >> 8) >> ((s & 15) * 4 - 8); }
/* { dg-final { scan-remark ":29:.*applied shift-subtract-scaled " } } */

OPAQUE uint64_t shift (uint64_t data, unsigned count) { return data >> count; }

int
main (void)
{
  for (unsigned s = 0; s < 8; s++)
    if (scaled (s) != shift (DATA, s * 5 + 3) || wide_count (s) != scaled (s)
        || on_the_left (s) != shift ((uint32_t) DATA, s + 9)
        || is_signed (s) != (int64_t) ~shift (~DATA, s * 3 + 20)
        || factored (s) != shift (DATA, s * 4 + 12) || subtracts (s + 8) != shift (0x79b9, s)
        || byte_index (s) != shift (DATA, s * 4 + 8) || long_index (s) != byte_index (s)
        || by_a_shift (s) != byte_index (s) || signed_data (s + 3) != (int32_t) ~shift (0x1233, s)
        || scaled_back (s + 2) != byte_index (s))
      return 1;
  return 0;
}
