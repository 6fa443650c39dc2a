/* Writes the unit's assembly: GCC's text with the changes, and the bodies.  */

#pragma once

#include "outline/machine/layout.h"

namespace peepx::machine
{

/* ORIGINAL is what GCC wrote.  */
void write_assembly (FILE *out, std::string_view original, const program &unit,
                     const layout &places);

/* Copies ORIGINAL, the text of -fstack-usage, and adds to each function's
   figure the stack that its bodies need.  */
void write_stack_usage (FILE *out, std::string_view original,
                        const program &unit);

} // namespace peepx::machine
