#include "rules/dataflow/segments.h"

namespace peepx::rules
{

static constexpr std::size_t max_segment_length = 128;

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
