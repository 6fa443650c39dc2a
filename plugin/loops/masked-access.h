/* Loads and stores of vectors that touch only some of their lanes.  */

#pragma once

#include "support/gimple-builder.h"

namespace peepx::loops
{

/* Whether the current function's target has both, for the type VECTOR.  */
bool has_masked_access (tree vector);

/* CELLS is the MEM_REF of a whole vector, and MASK has integers of the same
   size.  Where those are zero, nothing is touched and a zero is loaded.  */
tree masked_load (gimple_builder &out, tree cells, tree mask);
void masked_store (gimple_builder &out, tree cells, tree mask, tree value);

} // namespace peepx::loops
