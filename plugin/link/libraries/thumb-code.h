/* Reads Thumb's machine code for the places that it names by their distance.
   Within a section the assembler works those out itself, and leaves no
   relocation.  */

#pragma once

#include <optional>
#include <string_view>

#include "link/libraries/cuts.h"

namespace peepx::link
{

struct thumb_reference
{
  uint32_t at, target;
  /* Whether it is a call or a plain jump, which `aim' can change.  */
  bool can_aim;
};

struct thumb_code
{
  std::vector<thumb_reference> references;
  /* Whether control may pass its end, and whether only by a call that
     returns.  */
  bool runs_on = false, ends_in_call = false;
};

/* RUN is a stretch of BYTES that holds only instructions.  Returns nothing if
   one of them computes with its own address.  */
std::optional<thumb_code> read_thumb (std::string_view bytes, stretch run);

/* The little-endian number of SIZE bytes at OFFSET.  */
uint32_t number_at (std::string_view bytes, size_t offset, size_t size);

/* Makes the call or jump at INSTRUCTION lead DISTANCE bytes on from its start,
   which is no further than it did.  */
void aim (unsigned char *instruction, int32_t distance);

} // namespace peepx::link
