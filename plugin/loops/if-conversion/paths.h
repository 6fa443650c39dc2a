/* Which copies of a loop are worth offering to the vectorizer.  It only reads
   the function.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* The blocks of an innermost loop that can run, each after those that lead to
   it.  */
struct loop_path
{
  std::vector<basic_block> blocks;
  /* If not null, the one edge that is taken out of the loop's switch.  */
  edge chosen_case = nullptr;
};

/* The whole of LOOP; or if it has a switch on an invariant, what is left of it
   for each case but the default.  */
std::vector<loop_path> paths_through (loop_p loop);

/* Whether STMT might raise a floating-point exception.  */
bool may_raise (gimple *stmt);

/* Whether GCC gives up on PATH as it is, could vectorize a masked copy, and
   would then beat the scalar loop even if its branches were all foreseen.  */
bool is_worth_copying (loop_p loop, const loop_path &path);

} // namespace peepx::loops
