/* Renames registers so that more of a function repeats earlier code.  */

#pragma once

#include "outline/machine/targets/back-end.h"

namespace peepx::machine
{

/* How often each pair of instructions has stood close together in the unit, by
   a hash of the two.  */
using pair_counts = std::unordered_map<uint64_t, int>;

/* Works on the current function, and adds its pairs to SEEN.  Returns how many
   exchanges it made.  The caller must ask GCC for TODO_df_finish.  */
unsigned rename_registers (const back_end &machine, pair_counts &seen);

} // namespace peepx::machine
