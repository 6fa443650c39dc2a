/* Moves a few pieces past the next aligned one, so that they fill the padding
   before it.  This comes last, when the assembler has given the exact sizes:

     | f | pad | pool | g |     =>     | f | g | pool |  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

/* NEW_OBJECTS stand for some of the image's.  GONE has the pieces that the
   linker is expected to drop.  */
void fill_padding (const image &, plan &,
                   const std::map<object_id, elf_file> &new_objects,
                   const std::set<piece_id> &gone);

} // namespace peepx::link
