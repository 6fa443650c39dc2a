/* What the steps in this folder ask about a block.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

/* Whether BB ends in a conditional jump with two ways, neither a return.  */
bool ends_in_branch (basic_block bb);
bool ends_in_reversible_branch (basic_block bb);

/* The instructions of BB, but for a last jump or branch, and their size.  */
std::vector<rtx_insn *> straight_insns (basic_block bb);
int straight_bytes (basic_block bb);

/* What BB saves by following its one predecessor, whose test it repeats.  */
int bytes_saved_by_running_into (basic_block bb);

/* How often E is taken for each call of the function, by GCC's estimate.  */
double frequency_of (const_edge e);

/* Whether an instruction may be added to E for the sake of size.  */
bool may_slow_down (const_edge e);

} // namespace peepx::constants
