/* The operations of the source, written again on scalars or on vectors.

   They do not pass through GCC's simplifier, which has had its turn with them.
   The result of each is the source's, and so are the exceptions that it
   raises.  */

#pragma once

#include "support/gimple-builder.h"

namespace peepx::loops
{

/* CODE on OPERANDS, as a TYPE.  */
tree apply_operation (gimple_builder &out, tree_code code, tree type,
                      const std::vector<tree> &operands);

} // namespace peepx::loops
