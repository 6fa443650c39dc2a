/* Writes a contraction_tile with all its loops.  schedule/contraction-tile.h
   shows them.  */

#pragma once

#include "loops/generate/function/context.h"
#include "loops/schedule/contraction-tile.h"

namespace peepx::loops
{

void write_contraction (function_context &context,
                        const contraction_tile &tile);

} // namespace peepx::loops
