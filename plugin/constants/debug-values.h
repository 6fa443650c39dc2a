/* A debugger must not be shown a value that the code no longer computes.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

/* Makes the variables that are said to depend on REG unavailable, from FIRST to
   LAST or until REG is set.  */
inline void
forget_debug_values (rtx_insn *first, const rtx_insn *last, const_rtx reg)
{
  if (!MAY_HAVE_DEBUG_BIND_INSNS)
    return;
  for (rtx_insn *insn = first; insn != NEXT_INSN (last);
       insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && reg_set_p (reg, insn))
      return;
    else if (DEBUG_BIND_INSN_P (insn)
             && reg_overlap_mentioned_p (reg, INSN_VAR_LOCATION_LOC (insn)))
      {
        INSN_VAR_LOCATION_LOC (insn) = gen_rtx_UNKNOWN_VAR_LOC ();
        df_insn_rescan_debug_internal (insn);
      }
}

} // namespace peepx::constants
