#include "constants/branches/blocks.h"

#include <sreal.h>

#include "constants/targets/target.h"

namespace peepx::constants
{

bool
ends_in_branch (basic_block bb)
{
  return bb->index != ENTRY_BLOCK && any_condjump_p (BB_END (bb))
         && !returnjump_p (BB_END (bb)) && EDGE_COUNT (bb->succs) == 2;
}

bool
ends_in_reversible_branch (basic_block bb)
{
  return ends_in_branch (bb)
         && reversed_comparison_code (test_of (BB_END (bb)), BB_END (bb))
                != UNKNOWN;
}

std::vector<rtx_insn *>
straight_insns (basic_block bb)
{
  std::vector<rtx_insn *> insns;
  rtx_insn *insn;
  FOR_BB_INSNS (bb, insn)
    if (NONDEBUG_INSN_P (insn))
      insns.push_back (insn);
  if (simplejump_p (BB_END (bb)) || ends_in_branch (bb))
    insns.pop_back ();
  return insns;
}

int
straight_bytes (basic_block bb)
{
  int bytes = 0;
  for (rtx_insn *insn : straight_insns (bb))
    bytes += bytes_of (insn);
  return bytes;
}

int
bytes_saved_by_running_into (basic_block bb)
{
  if (!traits ().has_hidden_flags || !single_pred_p (bb) || !ends_in_branch (bb)
      || !ends_in_branch (single_pred (bb)) || !straight_insns (bb).empty ())
    return 0;
  const_rtx one = test_of (BB_END (single_pred (bb))),
            other = test_of (BB_END (bb));
  return REG_P (XEXP (one, 0)) && rtx_equal_p (XEXP (one, 0), XEXP (other, 0))
                 && rtx_equal_p (XEXP (one, 1), XEXP (other, 1))
             ? 2
             : 0;
}

double
frequency_of (const_edge e)
{
  return e->count ()
      .to_sreal_scale (ENTRY_BLOCK_PTR_FOR_FN (cfun)->count)
      .to_double ();
}

bool
may_slow_down (const_edge e)
{
  return optimize_size > 1 || frequency_of (e) < .25;
}

} // namespace peepx::constants
