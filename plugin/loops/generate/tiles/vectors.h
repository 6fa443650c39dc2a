/* Values for the kernels of all kinds of register tiles.  */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

/* Node N of WHAT, at the coordinates that are bound.  */
tree value_of (function_context &context, const assignment &what, unsigned n);

/* The operation or call ONE of WHAT on OPERANDS, as a TYPE.  They are vectors,
   or scalars in a tile that has none.  */
tree vector_operation (function_context &context, const assignment &what,
                       const node &one, tree type,
                       const std::vector<tree> &operands);

/* The nodes that lead to the new sum of WHAT, and that are best computed for
   all sums before the next is.  VARIATIONS are those of its nodes.  */
std::vector<unsigned> steps_of_update (const assignment &what,
                                       const std::vector<unsigned> &variations);

/* A VECTOR of as many adjacent integers of type NARROW.  LOAD reads them as the
   type that it is given.  The target must have a widening load.  */
tree widening_load (function_builder &out, tree vector, tree narrow,
                    const std::function<tree (tree)> &load);

} // namespace peepx::loops
