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

/* Transposes each square of blocks that VECTORS hold, by interleaving pairs of
   them log2 (side) times.  For blocks of two lanes:

     a0 a1 | c0 c1        a0 b0 | c0 d0
     b0 b1 | d0 d1        a1 b1 | c1 d1  */
std::vector<tree> transposed (gimple_builder &out, std::vector<tree> vectors,
                              unsigned width);

} // namespace peepx::loops
