/* A block that only sets a register and jumps on can do its work before the
   branch that leads to it, if the other way has no use for that register:

           cmp   r3, #7                  movs  r0, #1
           beq   fail                    cmp   r3, #7
           ...                  =>       beq   done
     fail: movs  r0, #1                  ...
           b     done

   The jump goes, and the other way runs one instruction more.  And what both
   ways begin with is done once, before the branch.  GCC finds that only if it
   is the very first instruction of each.  */

#include "constants/branches/blocks.h"

#include "constants/branches/branches.h"
#include "constants/debug-values.h"
#include "constants/targets/target.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

/* Whether INSN does nothing but set a register that holds no part of the
   frame.  */
bool
only_sets_register (rtx_insn *insn)
{
  const_rtx set = single_set (insn);
  return NONJUMP_INSN_P (insn) && set && REG_P (SET_DEST (set))
         && recog_memoized (insn) >= 0 && !RTX_FRAME_RELATED_P (insn)
         && !prologue_epilogue_contains (insn)
         && GET_CODE (PATTERN (insn)) != COND_EXEC
         && TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS],
                               REGNO (SET_DEST (set)))
         && !fixed_regs[REGNO (SET_DEST (set))]
         && !side_effects_p (SET_SRC (set));
}

/* The first of the instructions that make the branch at the end of BB.  One
   that computes what is tested may set the flags for it, so the two stay
   together.  Null if the flags come from further off.  */
rtx_insn *
start_of_test (basic_block bb)
{
  const std::vector<rtx_insn *> insns = straight_insns (bb);
  const_rtx test = test_of (BB_END (bb));
  rtx_insn *const last = insns.empty () ? nullptr : insns.back ();
  const bool may_pass = last && NONJUMP_INSN_P (last)
                        && !RTX_FRAME_RELATED_P (last) && single_set (last);
  if (GET_MODE_CLASS (GET_MODE (XEXP (test, 0))) == MODE_CC)
    return may_pass && reg_set_p (XEXP (test, 0), last) ? last : nullptr;
  return traits ().has_hidden_flags && may_pass && XEXP (test, 1) == const0_rtx
                 && reg_mentioned_p (XEXP (test, 0), PATTERN (last))
                 && !contains_mem_rtx_p (PATTERN (last))
             ? last
             : BB_END (bb);
}

/* Whether to end BB would save a jump: its own, or that of another block which
   could then run on into its successor.  */
bool
costs_a_jump (basic_block bb)
{
  for (edge e : single_succ (bb)->preds)
    if (e->src->index != ENTRY_BLOCK && simplejump_p (BB_END (e->src)))
      return true;
  return false;
}

/* Moves INSN from a successor of the block of TEST to just before TEST.  */
void
move_above (rtx_insn *insn, rtx_insn *test)
{
  const_rtx reg = SET_DEST (single_set (insn));
  forget_debug_values (test, BB_END (BLOCK_FOR_INSN (test)), reg);
  forget_debug_values (BB_HEAD (BLOCK_FOR_INSN (insn)), insn, reg);
  remove_reg_equal_equiv_notes (insn);
  reorder_insns (insn, insn, PREV_INSN (test));
}

bool
lift (basic_block bb)
{
  constexpr size_t most_insns = 3, most_predecessors = 100;
  if (!single_pred_p (bb) || !single_succ_p (bb)
      || (single_succ_edge (bb)->flags & EDGE_COMPLEX)
      || single_succ (bb)->index == EXIT_BLOCK || single_succ (bb) == bb
      || EDGE_COUNT (single_succ (bb)->preds) > most_predecessors
      || !ends_in_branch (single_pred (bb)) || !costs_a_jump (bb))
    return false;
  basic_block above = single_pred (bb);
  edge other = EDGE_SUCC (above, EDGE_SUCC (above, 0)->dest == bb);
  const std::vector<rtx_insn *> insns = straight_insns (bb);
  rtx_insn *const test = start_of_test (above);
  if (insns.empty () || insns.size () > most_insns || !test
      || other->dest == single_succ (bb) || !may_slow_down (other)
      || bytes_saved_by_running_into (above)
      || !std::all_of (insns.begin (), insns.end (), only_sets_register)
      || !can_move_insns_across (insns.front (), insns.back (), test,
                                 BB_END (above), bb, df_get_live_out (bb),
                                 df_get_live_in (other->dest), nullptr))
    return false;

  const location_t where = INSN_LOCATION (insns.front ());
  if (!claim_change (pass_id::constants, cfun->decl, where))
    return false;
  for (rtx_insn *insn : insns)
    {
      forget_debug_values (BB_HEAD (other->dest), BB_END (other->dest),
                           SET_DEST (single_set (insn)));
      move_above (insn, test);
    }
  /* What is live into the block above is as before, or less.  */
  bitmap_ior_into (df_get_live_in (bb), df_get_live_out (bb));
  remark_done (pass_id::constants, cfun->decl, where,
               "set a register before a branch, to save a jump");
  return true;
}

/* Whether WRITER changes a register other than the flags that OTHER reads or
   writes.  */
bool
disturbs (rtx_insn *writer, rtx_insn *other)
{
  df_ref def;
  FOR_EACH_INSN_DEF (def, writer)
    if (const_rtx reg = DF_REF_REAL_REG (def);
        GET_MODE_CLASS (GET_MODE (reg)) != MODE_CC
        && (reg_referenced_p (reg, PATTERN (other)) || reg_set_p (reg, other)))
      return true;
  return false;
}

bool
reads_flags (rtx_insn *insn)
{
  df_ref use;
  FOR_EACH_INSN_USE (use, insn)
    if (GET_MODE_CLASS (GET_MODE (DF_REF_REG (use))) == MODE_CC)
      return true;
  return false;
}

/* The instructions near the start of BB that could come first in it.  */
std::vector<rtx_insn *>
possible_starts (basic_block bb)
{
  constexpr size_t reach = 4;
  const std::vector<rtx_insn *> insns = straight_insns (bb);
  std::vector<rtx_insn *> starts;
  for (size_t i = 0;
       i < std::min (insns.size (), reach) && only_sets_register (insns[i]);
       i++)
    {
      const auto is_independent = [&] (rtx_insn *earlier) {
        return !disturbs (earlier, insns[i]) && !disturbs (insns[i], earlier);
      };
      if (multiple_sets (insns[i]) || reads_flags (insns[i]))
        break;
      if (std::all_of (insns.begin (), insns.begin () + i, is_independent)
          && !contains_mem_rtx_p (PATTERN (insns[i])))
        starts.push_back (insns[i]);
    }
  return starts;
}

bool
lift_common_start (basic_block bb)
{
  if (!ends_in_branch (bb) || bytes_saved_by_running_into (bb))
    return false;
  basic_block one = EDGE_SUCC (bb, 0)->dest, other = EDGE_SUCC (bb, 1)->dest;
  rtx_insn *const test = start_of_test (bb);
  if (!test || !single_pred_p (one) || !single_pred_p (other) || one == bb
      || other == bb || one->index == EXIT_BLOCK || other->index == EXIT_BLOCK)
    return false;
  for (rtx_insn *insn : possible_starts (one))
    for (rtx_insn *twin : possible_starts (other))
      {
        rtx reg = SET_DEST (single_set (insn));
        auto_bitmap needed, live;
        bitmap_ior (live, df_get_live_in (one), df_get_live_in (other));
        bitmap_clear_range (live, REGNO (reg), REG_NREGS (reg));
        bitmap_set_range (needed, REGNO (reg), REG_NREGS (reg));
        const location_t where = INSN_LOCATION (insn);
        if (!rtx_equal_p (PATTERN (insn), PATTERN (twin))
            || !can_move_insns_across (insn, insn, test, BB_END (bb), one,
                                       needed, live, nullptr)
            || !claim_change (pass_id::constants, cfun->decl, where))
          continue;
        forget_debug_values (BB_HEAD (other), twin, reg);
        delete_insn (twin);
        move_above (insn, test);
        for (basic_block way : { one, other })
          bitmap_ior_into (df_get_live_in (way), needed);
        remark_done (pass_id::constants, cfun->decl, where,
                     "set a register once for both ways of a branch");
        return true;
      }
  return false;
}

} // namespace

void
lift_short_blocks (function *fn)
{
  df_analyze ();
  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    while (lift_common_start (bb))
      changed = true;
  FOR_EACH_BB_FN (bb, fn)
    changed |= lift (bb);
  if (changed)
    cleanup_cfg (0);
}

} // namespace peepx::constants
