/* Builds edit objects: objcopy renames sections to put them into RAM, weakens
   symbols, and fills in data.  An object that is made anew from its unit would
   lose all that.  */

#pragma once

#include "link/system/elf-file.h"

namespace peepx::link
{

/* Whether GIVEN differs from REMADE by no more than the machine outliner and
   the removal of debug information would explain.  */
bool is_same_object (const elf_file &given, const elf_file &remade);

} // namespace peepx::link
