/* Writes the unit's assembly: GCC's text with the changes, and the bodies.  */

#pragma once

#include <cstdio>

#include "outline/machine/write/edits.h"
#include "outline/machine/write/layout.h"

namespace peepx::machine
{

/* ORIGINAL is what GCC wrote, and what the offsets in the functions from FIRST
   up to END refer to.  If UNIT has no bodies, OUT gets just that.  */
void write_assembly (FILE *out, std::string_view original, const program &unit,
                     routine_id first, routine_id end, const layout &places,
                     host &compiler, text_edits = {});

} // namespace peepx::machine
