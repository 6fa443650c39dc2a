/* Takes functions out of an object.  The others close up, in their order and
   with their alignment.  */

#pragma once

#include "link/libraries/division.h"
#include "link/system/process.h"

namespace peepx::link
{

/* Where the symbols of those functions go.  The object still defines and needs
   what it did, so the linker loads the same members; and if it keeps this
   section, a function was needed after all.  */
inline constexpr char unused_section[] = ".peepx.unused";

/* Edits the file PATH, whose CODE is to keep the parts that STAY.  Throws a
   refusal if it cannot.  */
void cut_object (const fs::path &path, const division &code,
                 const std::vector<bool> &stay);

} // namespace peepx::link
