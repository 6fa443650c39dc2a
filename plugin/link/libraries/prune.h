/* Drops the functions of prebuilt libraries that nothing uses.  A library that
   was compiled without -ffunction-sections gives the linker all of a file or
   none, and each function too many may bring in more files:

     signal.o   | raise | signal | __sigtramp |     =>     | raise |

   No instruction that stays is changed, but for the distance in a call.  */

#pragma once

#include "link/objects/objects.h"

namespace peepx::link
{

/* False if the linker has dropped no code or variable, as without
   --gc-sections.  */
bool may_collect_garbage (const inputs &);

/* Gives members of FILES their `pruned' objects.  If it has, returns a link of
   those with the chosen compilations.  FIRST is that of the user's objects.  */
std::optional<trial_link> prune_libraries (inputs &files, linker &,
                                           const trial_link &first, request &,
                                           const fs::path &work_folder);

} // namespace peepx::link
