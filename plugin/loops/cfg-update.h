/* For the two stages that change the function, canonicalize/ and generate/:
   brings what GCC knows of it up to date.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* After blocks or edges were added: finds the dominators and the loops anew.
   Loops that survive keep their identity.  Takes a pass over the function.  */
inline void
update_loop_tree ()
{
  free_dominance_info (CDI_DOMINATORS);
  calculate_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  fix_loop_structure (nullptr);
}

/* After loads or stores were added: links them into the SSA form of memory.  */
inline void
update_virtual_operands ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
}

} // namespace peepx::loops
