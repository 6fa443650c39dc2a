/* Makes the new objects, and the script that orders their sections.  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

struct rewritten
{
  substitution changes;
  std::map<object_id, fs::path> objects;
};

/* Throws if the assembler refuses one.  */
rewritten rewrite (image &, const plan &, script_editor scripts,
                   const fs::path &work_folder);

/* Whether LINK has put each piece where PLACES has it, as far as the code
   relies on that and the linker cannot tell.  */
bool follows_plan (const image &, const plan &places, const rewritten &,
                   const trial_link &link);

} // namespace peepx::link
