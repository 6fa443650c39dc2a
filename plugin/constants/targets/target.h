/* What instructions take on the target, once registers are allocated.

   GCC's own lengths are upper bounds, made to choose branches safely: they know
   little of Thumb-2's short forms, and nothing of RISC-V's.  These are what the
   assembler is likely to produce.  Only savings depend on them.  */

#pragma once

#include "support/gcc.h"

#include "constants/targets/reach.h"

namespace peepx::constants
{

/* What holds for the code of the current function.  */
struct target_traits
{
  /* Whether the functions below know that code.  */
  bool is_known = true;
  /* Whether addresses come from pools among the code.  */
  bool has_literal_pools = false;
  /* Whether RTL shows no flags, and GCC leaves out the comparison of a branch
     as it writes the code if the last instruction has set them.  */
  bool has_hidden_flags = false;
  /* Whether jump tables lie among the data, with a word for each case, and no
     tool needs them so.  */
  bool has_wide_tables = false;
  /* An instruction that puts its own address into %0, where that is the
     shortest way to get an address in the function.  */
  const char *own_address = nullptr;
};

target_traits traits ();

/* The size of INSN, without any literal that it loads.  A short form that
   overwrites the flags counts unless FLAGS_LIVE.  */
int bytes_of (rtx_insn *insn, bool flags_live = false);

/* The forms of a plain jump, of the conditional BRANCH, and of a table of
   ENTRIES, whose distances count from its start.  */
reach jump_forms ();
reach branch_forms (rtx_insn *branch);
reach table_forms (int entries);

/* What VALUE takes in a pool, if that is where a move gets it from.  */
int literal_bytes (const_rtx value);

/* The comparison in the conditional BRANCH.  */
inline rtx
test_of (const rtx_insn *branch)
{
  return XEXP (SET_SRC (pc_set (branch)), 0);
}

} // namespace peepx::constants
