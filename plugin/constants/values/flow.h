/* Carries the state of state.h through a function, in one pass.

   A block is visited after all that lead to it, but for the ends of loops.  At
   the head of a loop, whatever the loop may write is forgotten.  */

#pragma once

#include "constants/values/state.h"

namespace peepx::constants
{

/* Calls VISIT with each block and the state at its start, which VISIT must
   bring to the end of the block.  It may change instructions, but must not make
   one write a register that the block did not write before.  */
void
visit_with_values (function *,
                   const std::function<void (basic_block, register_state &)> &);

} // namespace peepx::constants
