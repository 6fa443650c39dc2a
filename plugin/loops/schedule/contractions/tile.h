/* Turns a contraction and its layout into code.

     require that the window fits the panel
     for each value of the dimensions that are neither rows nor lanes
       the tile, which has its own loops over rows and lanes  */

#pragma once

#include "loops/schedule/ast/context.h"
#include "loops/schedule/contractions/layout.h"

namespace peepx::loops
{

/* Nothing if what LAYOUT requires cannot be tested before the nest.  */
std::optional<candidate> tile_contraction (const contraction &whole,
                                           const contraction_layout &layout,
                                           const ast_context &where);

} // namespace peepx::loops
