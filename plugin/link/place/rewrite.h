/* Makes the new objects, and the script that orders their sections.  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

/* Throws if the assembler refuses one.  */
substitution rewrite (image &, const plan &, script_editor scripts,
                      const fs::path &work_folder);

/* Whether LINK has put each piece where PLACES has it, as far as the code
   relies on that and the linker cannot tell.  */
bool follows_plan (const image &, const plan &places, const trial_link &link);

} // namespace peepx::link
