/* Chooses, for each unit, between the plugin's compilation and plain GCC's.

   The plugin could only guess which functions the linker would keep.  A body
   whose other callers were dropped saves nothing, and one that the script has
   parted from a caller is wrong: code in RAM must not call into flash.  */

#pragma once

#include <set>

#include "link/objects/objects.h"

namespace peepx::link
{

/* The global symbols that some object may use as those of data.  A function
   among them may be copied to RAM, and must stay whole.  */
std::set<std::string> symbols_used_as_data (const inputs &);

/* Whether ELF, the code of OBJECT in its first link, has a body of ours that is
   out of place.  */
bool misplaces_a_body (const object_file &object, const elf_file &elf,
                       const std::set<std::string> &data_symbols);

/* Sets `elf', `linked' and `code' in each object that carries its unit.  PLAIN
   is a link with the plain compilation of all.  */
void choose_compilations (inputs &, const trial_link &plain,
                          const std::set<std::string> &data_symbols, request &);

} // namespace peepx::link
