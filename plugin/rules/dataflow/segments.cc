#include "rules/dataflow/segments.h"

namespace peepx::rules
{

static constexpr std::size_t max_segment_length = 128;

step::step (rtx_insn *spare, rtx set)
    : insn (spare), reads (), writes (), kills ()
{
  PATTERN (spare) = set;
  INSN_CODE (spare) = -1;
  note_uses (&PATTERN (spare), record_hard_reg_uses, &reads);
  note_stores (spare, record_hard_reg_sets, &writes);
}

step::step (rtx_insn *insn) : insn (insn), reads (), writes (), kills ()
{
  df_ref ref;
  FOR_EACH_INSN_USE (ref, insn)
    SET_HARD_REG_BIT (reads, DF_REF_REGNO (ref));
  FOR_EACH_INSN_DEF (ref, insn)
    {
      SET_HARD_REG_BIT (writes, DF_REF_REGNO (ref));
      if (!(DF_REF_FLAGS (ref) & (DF_REF_PARTIAL | DF_REF_CONDITIONAL)))
        SET_HARD_REG_BIT (kills, DF_REF_REGNO (ref));
    }
}

rtx
lone_set (rtx pattern)
{
  if (GET_CODE (pattern) == PARALLEL)
    {
      for (int i = 1; i < XVECLEN (pattern, 0); i++)
        if (const_rtx part = XVECEXP (pattern, 0, i);
            GET_CODE (part) != CLOBBER || MEM_P (XEXP (part, 0)))
          return nullptr;
      pattern = XVECEXP (pattern, 0, 0);
    }
  return GET_CODE (pattern) == SET ? pattern : nullptr;
}

// Whether A and B are at different offsets from one register.  GCC's alias
// analysis is not set up at this point, so nothing subtler is tried.
static bool
are_disjoint (const_rtx a, const_rtx b)
{
  if (GET_MODE (a) == BLKmode || GET_MODE (b) == BLKmode
      || MEM_ADDR_SPACE (a) != MEM_ADDR_SPACE (b))
    return false;
  poly_int64 a_offset, b_offset;
  const_rtx a_base = strip_offset (XEXP (a, 0), &a_offset);
  const_rtx b_base = strip_offset (XEXP (b, 0), &b_offset);
  return REG_P (a_base) && rtx_equal_p (a_base, b_base)
         && !ranges_maybe_overlap_p (a_offset, GET_MODE_SIZE (GET_MODE (a)),
                                     b_offset, GET_MODE_SIZE (GET_MODE (b)));
}

bool
may_store_into (const rtx_insn *writer, const_rtx other)
{
  struct search
  {
    const_rtx other;
    bool found;
  } state = { other, false };
  const auto visit = [] (rtx stored, const_rtx, void *data) {
    search &s = *static_cast<search *> (data);
    if (!MEM_P (stored))
      return;
    subrtx_iterator::array_type array;
    FOR_EACH_SUBRTX (x, array, s.other, NONCONST)
      s.found |= MEM_P (*x) && !are_disjoint (stored, *x);
  };
  note_stores (writer, visit, &state);
  return state.found;
}

// A linker's veneer on a jump between sections may use registers too.
bool
segment::is_entered_blindly () const
{
  const auto is_blind = [] (edge e) {
    return cfun->calls_setjmp || (e->flags & (EDGE_COMPLEX | EDGE_CROSSING));
  };
  return starts_block && block->preds
         && std::any_of (block->preds->begin (), block->preds->end (),
                         is_blind);
}

// A jump stays with the comparison before it, where known_bits looks for that.
segment_graph::segment_graph (function *fn)
    : m_first (last_basic_block_for_fn (fn)), m_last (m_first)
{
  m_segments.reserve (n_basic_blocks_for_fn (fn));
  std::vector<step> steps;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    {
      m_first[bb->index] = size ();
      const auto finish_segment = [&] (bool ends_block) {
        m_segments.push_back (
            { bb, steps, size () == first_of (bb), ends_block });
        steps.clear ();
      };
      rtx_insn *insn;
      FOR_BB_INSNS (bb, insn)
        if (NONDEBUG_INSN_P (insn))
          {
            if (steps.size () >= max_segment_length && !JUMP_P (insn))
              finish_segment (false);
            steps.emplace_back (insn);
          }
      m_last[bb->index] = size ();
      finish_segment (true);
    }
}

} // namespace peepx::rules
