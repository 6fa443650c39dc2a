/* Writes the unit's assembly: GCC's text with the changes, and the bodies.  */

#pragma once

#include "outline/machine/layout.h"
#include "outline/machine/line-table.h"

namespace peepx::machine
{

/* ORIGINAL is what GCC wrote.  */
void write_assembly (FILE *out, std::string_view original, const program &unit,
                     const layout &places, const file_directives &files);

} // namespace peepx::machine
