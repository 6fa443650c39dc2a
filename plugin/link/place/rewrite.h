/* Makes the new objects, and the script that orders their sections.  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

struct rewritten
{
  /* All that take the place of the user's, and those that were assembled.  */
  std::map<object_id, fs::path> paths;
  std::map<object_id, elf_file> objects;
};

/* Throws if the assembler refuses one.  */
rewritten rewrite (image &, const plan &);

/* Adds the scripts to CHANGES.  */
void write_order (const image &, const plan &, script_editor scripts,
                  substitution &changes, const fs::path &work_folder);

/* Whether LINK has put each piece where PLACES has it, as far as the code
   relies on that and the linker cannot tell.  */
bool follows_plan (const image &, const plan &places, const rewritten &,
                   const trial_link &link);

} // namespace peepx::link
