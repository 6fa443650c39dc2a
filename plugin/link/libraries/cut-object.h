/* Takes functions out of an object.  The others close up, in their order and
   with their alignment.  */

#pragma once

#include "link/libraries/division.h"
#include "link/system/process.h"

namespace peepx::link
{

/* Edits the file PATH, whose CODE is to keep the parts that STAY.  Throws a
   refusal if it cannot.

   The symbols of the others go into a new last section, with the same name.  So
   the object still defines and needs what it did, and the linker loads the same
   members.  If it keeps both sections, a function was needed after all.  */
void cut_object (const fs::path &path, const division &code,
                 const std::vector<bool> &stay);

} // namespace peepx::link
