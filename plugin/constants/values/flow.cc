#include "constants/values/flow.h"

namespace peepx::constants
{
namespace
{

HARD_REG_SET
registers_written_in (basic_block bb)
{
  HARD_REG_SET written = {};
  rtx_insn *insn;
  FOR_BB_INSNS (bb, insn)
    if (NONDEBUG_INSN_P (insn))
      {
        if (INSN_CODE (insn) < 0 && volatile_insn_p (PATTERN (insn)))
          return reg_class_contents[ALL_REGS];
        if (CALL_P (insn))
          written |= insn_callee_abi (insn).full_and_partial_reg_clobbers ()
                     & ~fixed_reg_set;
        df_ref def;
        FOR_EACH_INSN_DEF (def, insn)
          SET_HARD_REG_BIT (written, DF_REF_REGNO (def));
      }
  return written;
}

/* The comparison whose result the branch at the end of BB tests for equality,
   or null.  In some modes of the flags, EQ stands for something else.  */
const_rtx
equality_tested_by (basic_block bb)
{
  rtx_insn *const branch = BB_END (bb);
  if (!any_condjump_p (branch) || EDGE_COUNT (bb->succs) != 2)
    return nullptr;
  const_rtx test = XEXP (SET_SRC (pc_set (branch)), 0);
  if (GET_CODE (test) != EQ && GET_CODE (test) != NE)
    return nullptr;
  const machine_mode flags = GET_MODE (XEXP (test, 0));
  if (GET_MODE_CLASS (flags) != MODE_CC)
    return test;

  rtx_insn *const before = prev_nonnote_nondebug_insn_bb (branch);
  const_rtx set = before && NONJUMP_INSN_P (before) ? PATTERN (before) : pc_rtx;
  if (GET_CODE (set) != SET || !rtx_equal_p (SET_DEST (set), XEXP (test, 0))
      || GET_CODE (SET_SRC (set)) != COMPARE
      || !is_tracked (XEXP (SET_SRC (set), 0)))
    return nullptr;
  rtx compare = SET_SRC (set);
#ifdef SELECT_CC_MODE
  if (flags == SELECT_CC_MODE (EQ, XEXP (compare, 0), XEXP (compare, 1)))
    return compare;
#endif
  return flags == CCmode ? compare : nullptr;
}

/* Adds to STATE what follows from taking E.  */
void
learn_from (edge e, register_state &state)
{
  const_rtx compare = equality_tested_by (e->src);
  if (!compare)
    return;
  const_rtx choice = SET_SRC (pc_set (BB_END (e->src)));
  const bool jumps_if_equal
      = (GET_CODE (XEXP (choice, 0)) == EQ) == (XEXP (choice, 2) == pc_rtx);
  const_rtx reg = XEXP (compare, 0), other = XEXP (compare, 1);
  if (jumps_if_equal == bool (e->flags & EDGE_FALLTHRU) || !is_tracked (reg)
      || MEM_P (other) || modified_in_p (compare, BB_END (e->src)))
    return;
  if (const value number = state.of (other, GET_MODE (reg));
      number.is_number ())
    state.assume (reg, number);
}

class value_flow
{
public:
  explicit value_flow (function *);
  register_state state_before (basic_block);

  /* In reverse postorder.  */
  std::vector<basic_block> blocks;
  /* By the index of a block that has been visited.  */
  std::vector<std::optional<register_state>> at_end;

private:
  void find_loops ();

  base_numbers bases;
  /* By the index of a block: what the cycles through it may write.  */
  std::vector<HARD_REG_SET> written_in_loop;
};

value_flow::value_flow (function *fn)
    : at_end (last_basic_block_for_fn (fn)), written_in_loop (at_end.size ())
{
  std::vector<int> order (n_basic_blocks_for_fn (fn));
  order.resize (
      pre_and_rev_post_order_compute_fn (fn, nullptr, order.data (), false));
  for (int index : order)
    blocks.push_back (BASIC_BLOCK_FOR_FN (fn, index));
  find_loops ();
}

/* Each edge that leads back spans a stretch of BLOCKS.  Stretches that overlap
   are joined, and every cycle then lies within one.  */
void
value_flow::find_loops ()
{
  std::vector<size_t> places (at_end.size ());
  for (size_t place = 0; place < blocks.size (); place++)
    places[blocks[place]->index] = place;
  for (size_t first = 0, last = 0; first < blocks.size (); first = ++last)
    {
      HARD_REG_SET written = {};
      for (size_t place = first; place <= last; place++)
        {
          written |= registers_written_in (blocks[place]);
          for (edge e : blocks[place]->preds)
            last = std::max (last, places[e->src->index]);
        }
      for (size_t place = first; place <= last; place++)
        written_in_loop[blocks[place]->index] = written;
    }
}

/* Nothing is known after an edge that the compiler does not fully control, nor
   at the head of a loop that has another way in.  */
register_state
value_flow::state_before (basic_block bb)
{
  std::optional<register_state> state;
  bool heads_loop = false;
  for (edge e : bb->preds)
    {
      if (e->src->index == ENTRY_BLOCK
          || (e->flags & (EDGE_COMPLEX | EDGE_CROSSING))
          || (!at_end[e->src->index]
              && !dominated_by_p (CDI_DOMINATORS, e->src, bb)))
        return register_state (bases);
      if (!at_end[e->src->index])
        {
          heads_loop = true;
          continue;
        }
      register_state arriving = *at_end[e->src->index];
      learn_from (e, arriving);
      if (state)
        state->meet (arriving);
      else
        state = arriving;
    }
  if (state && heads_loop)
    state->forget (written_in_loop[bb->index]);
  return state ? *state : register_state (bases);
}

} // namespace

void
visit_with_values (
    function *fn,
    const std::function<void (basic_block, register_state &)> &visit)
{
  calculate_dominance_info (CDI_DOMINATORS);
  value_flow flow (fn);
  for (basic_block bb : flow.blocks)
    {
      register_state state = flow.state_before (bb);
      visit (bb, state);
      flow.at_end[bb->index] = std::move (state);
    }
  free_dominance_info (CDI_DOMINATORS);
}

} // namespace peepx::constants
