/* Under -flto the objects are made during the link: the linker's plugin runs
   lto-wrapper, which prints their names.  The step links several times, so it
   puts itself in lto-wrapper's place.  The first time it runs the real one and
   keeps the results, and from then on it only repeats them.  */

#pragma once

#include <optional>

#include "link/system/process.h"

namespace peepx::link
{

/* Changes the linker's ARGUMENTS so, and returns the environment that it
   needs.  */
words run_lto_once (words &arguments, const fs::path &work_folder);

/* The linker deletes the objects when it is done.  This puts them back.  */
void restore_lto_objects (const fs::path &work_folder);

/* If this process stands in for lto-wrapper, does so and returns its status. */
std::optional<int> act_as_lto_wrapper (words arguments);

} // namespace peepx::link
