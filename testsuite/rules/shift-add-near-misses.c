/* { dg-each-options "-O2" "-O2 -fwrapv" } */
/* { dg-final { scan-remark-not "applied shift-(add|subtract)" } } */

#include <stdint.h>
#define OPAQUE __attribute__ ((noipa))
#define DATA 0xd6a5c3f19e3779b9u

volatile uint32_t seen;

OPAQUE uint64_t may_wrap (uint32_t s) { return DATA >> (s + 12); }
OPAQUE uint64_t may_be_negative (int8_t s) { return DATA >> (s + 12); }
OPAQUE uint64_t scaled_may_wrap (uint32_t s) { return DATA >> ((s + 3) * 4); }
OPAQUE uint64_t variable_data (uint64_t data, uint32_t s) { return data >> ((s & 7) + 12); }
OPAQUE uint64_t sum_is_shared (uint32_t s) { return DATA >> (seen = (s & 7) + 12); }
OPAQUE uint64_t no_room_above (uint32_t s) { return DATA >> ((s & 15) - 8); }
OPAQUE uint32_t too_far_to_widen (uint32_t s) { return (uint32_t) DATA >> (s - 40); }
OPAQUE uint32_t scaled_too_far (uint32_t s) { return (uint32_t) DATA >> (((s & 15) - 10) * 4); }
OPAQUE uint64_t scaled_may_be_negative (int8_t s) { return DATA >> (s * 4 + 8); }

int
main (void)
{
  return may_wrap (-4) != DATA >> 8 || may_be_negative (-4) != DATA >> 8
         || scaled_may_wrap (-1) != DATA >> 8 || variable_data (DATA, 1) != DATA >> 13
         || sum_is_shared (1) != DATA >> 13 || no_room_above (8) != DATA
         || too_far_to_widen (41) != (uint32_t) DATA >> 1
         || scaled_too_far (11) != (uint32_t) DATA >> 4 || scaled_may_be_negative (-1) != DATA >> 4;
}
