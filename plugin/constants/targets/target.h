/* What instructions take on the target, once registers are allocated.

   GCC's own lengths are upper bounds, made to choose branches safely: they know
   little of Thumb-2's short forms, and nothing of RISC-V's.  These are what the
   assembler is likely to produce.  Only savings depend on them.  */

#pragma once

#include "support/gcc.h"

#include "constants/targets/reach.h"

namespace peepx::constants
{

/* Whether the functions below know the code of the current function.  */
bool knows_target ();

/* The size of INSN, without any literal that it loads.  A short form that
   overwrites the flags counts unless FLAGS_LIVE.  */
int bytes_of (rtx_insn *insn, bool flags_live = false);

/* The forms of a plain jump, of the conditional BRANCH, and of a table of
   ENTRIES, whose distances count from its start.  */
reach jump_forms ();
reach branch_forms (rtx_insn *branch);
reach table_forms (int entries);

/* Whether addresses come from pools among the code, and what VALUE takes there
   if it does.  */
bool has_literal_pools ();
int literal_bytes (const_rtx value);

/* Whether RTL shows no flags, and GCC leaves out the comparison of a branch as
   it writes the code if the last instruction has set them, as on Thumb-1.  */
bool has_hidden_flags ();

/* The comparison in the conditional BRANCH.  */
inline rtx
test_of (const rtx_insn *branch)
{
  return XEXP (SET_SRC (pc_set (branch)), 0);
}

} // namespace peepx::constants
