/* The encodings are those of the Armv8-M Architecture Reference Manual.  */

#include "link/libraries/thumb-code.h"

namespace peepx::link
{
namespace
{

constexpr uint32_t pc_number = 15;

uint32_t
bits (uint32_t value, int high, int low)
{
  return value >> low & ((2u << (high - low)) - 1);
}

int32_t
sign_extended (uint32_t value, int width)
{
  return int32_t (value << (32 - width)) >> (32 - width);
}

bool
is_wide (uint32_t first_half)
{
  return first_half >= 0xe800;
}

/* What one instruction does with the program counter.  */
struct decoded
{
  enum class control
  {
    continues,
    calls,
    leaves,
    unknown
  } flow
      = control::continues;
  /* From 4 bytes after its start; for data, from the word that holds that.  */
  std::optional<int32_t> to_code = {}, to_data = {};
};
using control = decoded::control;

/* add, cmp, mov, bx and blx, which can name any register.  */
decoded
decode_special (uint32_t half)
{
  const uint32_t operation = bits (half, 9, 8), source = bits (half, 6, 3),
                 result = bits (half, 7, 7) << 3 | bits (half, 2, 0);
  if (source == pc_number || (operation < 2 && result == pc_number))
    return { control::unknown };
  if (operation == 3)
    return { bits (half, 7, 7) ? control::calls : control::leaves };
  return { result == pc_number ? control::leaves : control::continues };
}

decoded
decode_narrow (uint32_t half)
{
  const uint32_t group = bits (half, 15, 11), byte = bits (half, 7, 0);
  const bool is_load_or_adr = group == 0b01001 || group == 0b10100;
  const bool is_pop_or_udf = half >> 8 == 0xbd || half >> 8 == 0xde;
  if (is_load_or_adr)
    return { control::continues, {}, byte * 4 };
  if (is_pop_or_udf)
    return { control::leaves };
  if (group == 0b11100)
    return { control::leaves, sign_extended (half << 1, 12) };
  if (half >> 12 == 0xd && half >> 8 != 0xdf)
    return { control::continues, sign_extended (byte << 1, 9) };
  if (const bool is_cbz = (half & 0xf500) == 0xb100; is_cbz)
    return { control::continues,
             bits (half, 9, 9) << 6 | bits (half, 7, 3) << 1 };
  return half >> 10 == 0b010001 ? decode_special (half) : decoded ();
}

decoded
decode_wide_branch (uint32_t first, uint32_t second)
{
  const uint32_t sign = bits (first, 10, 10), j1 = bits (second, 13, 13),
                 j2 = bits (second, 11, 11), low = bits (second, 10, 0) << 1;
  const bool links = bits (second, 14, 14);
  if (bits (second, 12, 12))
    return { links ? control::calls : control::leaves,
             sign_extended (sign << 24 | (j1 == sign) << 23 | (j2 == sign) << 22
                                | bits (first, 9, 0) << 12 | low,
                            25) };
  /* A call of Arm code, or one of Armv8.1-M's loops.  */
  if (links)
    return { control::unknown };
  if (const bool is_hint_or_system = bits (first, 9, 7) == 7; is_hint_or_system)
    return {};
  return { control::continues,
           sign_extended (sign << 20 | j2 << 19 | j1 << 18
                              | bits (first, 5, 0) << 12 | low,
                          21) };
}

decoded
decode_wide (uint32_t first, uint32_t second)
{
  if (first >> 11 == 0b11110 && second >> 15)
    return decode_wide_branch (first, second);
  const int32_t direction = bits (first, 7, 7) ? 1 : -1;
  const bool is_table_branch
      = (first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000;
  const bool is_load_pair = (first & 0xfe5f) == 0xe85f,
             is_coprocessor_load = (first & 0xee1f) == 0xec1f;
  const bool loads_pc
      = ((first & 0xff70) == 0xf850 && second >> 12 == pc_number)
        || ((first & 0xfe50) == 0xe810 && second >> 15);
  const control flow
      = loads_pc || is_table_branch ? control::leaves : control::continues;
  if (const bool is_load = (first & 0xfe1f) == 0xf81f; is_load)
    return { flow, {}, direction * int32_t (bits (second, 11, 0)) };
  if (!is_table_branch && (is_load_pair || is_coprocessor_load))
    return { flow, {}, direction * int32_t (bits (second, 7, 0) * 4) };
  if (const uint32_t adr = first & 0xfbff; adr == 0xf20f || adr == 0xf2af)
    return { flow,
             {},
             -direction
                 * int32_t (bits (first, 10, 10) << 11
                            | bits (second, 14, 12) << 8
                            | bits (second, 7, 0)) };
  return { flow };
}

/* How many instructions HALF makes conditional.  */
int
governed_by (uint32_t half)
{
  const uint32_t mask = bits (half, 3, 0);
  return half >> 8 == 0xbf && mask ? 4 - __builtin_ctz (mask) : 0;
}

} // namespace

std::optional<thumb_code>
read_thumb (std::string_view bytes, stretch run)
{
  thumb_code code;
  int governed = 0;
  for (uint32_t at = run.begin, size; at < run.end; at += size)
    {
      const uint32_t half
          = at + 2 <= run.end ? number_at (bytes, at, 2) : 0xffff;
      size = is_wide (half) ? 4 : 2;
      if (at + size > run.end)
        return std::nullopt;
      const uint32_t second = size == 4 ? number_at (bytes, at + 2, 2) : 0;
      const decoded one
          = size == 4 ? decode_wide (half, second) : decode_narrow (half);
      if (one.flow == control::unknown)
        return std::nullopt;
      if (one.to_code)
        code.references.push_back (
            { at, at + 4 + *one.to_code, one.flow != control::continues });
      if (one.to_data)
        code.references.push_back (
            { at, (at + 4) / 4 * 4 + *one.to_data, false });
      const bool is_padding = half == 0xbf00 || half == 0x46c0
                              || (half == 0xf3af && second == 0x8000);
      if (!is_padding)
        {
          code.runs_on = one.flow != control::leaves || governed > 0;
          code.ends_in_call = one.flow == control::calls && governed == 0;
        }
      governed = std::max (governed - 1, governed_by (half));
    }
  return code;
}

uint32_t
number_at (std::string_view bytes, size_t offset, size_t size)
{
  uint32_t number = 0;
  while (size-- > 0)
    number = number << 8 | uint8_t (bytes.at (offset + size));
  return number;
}

void
aim (unsigned char *instruction, int32_t distance)
{
  const uint32_t offset = distance - 4, sign = offset >> 31;
  const auto put = [&] (int at, uint32_t mask, uint32_t value) {
    instruction[at] = (instruction[at] & ~mask) | value;
    instruction[at + 1] = (instruction[at + 1] & ~(mask >> 8)) | value >> 8;
  };
  if (!is_wide (instruction[1] << 8))
    return put (0, 0x7ff, bits (offset, 11, 1));
  put (0, 0x7ff, sign << 10 | bits (offset, 21, 12));
  put (2, 0x2fff,
       (bits (offset, 23, 23) == sign) << 13
           | (bits (offset, 22, 22) == sign) << 11 | bits (offset, 11, 1));
}

} // namespace peepx::link
