// Which earlier sets still hold, so that running one again would do nothing.
//
// A forward analysis, across blocks.  A set holds until something that it
// mentions is written:
//
//         mov  r5, r0          r5 = r0 holds, and so does r0 = r5
//     .L1:
//         ldr  r3, [r5]        r3 = [r5] holds too
//         mov  r0, r5          so a rule can drop this
//
// Such a set can stand first in a window, as a premise.  What a rule proves of
// two neighbours is then true of two insns that lie any distance apart.

#pragma once

#include "rules/dataflow/segments.h"

namespace peepx::rules
{

struct equation
{
  explicit equation (rtx set);

  rtx set;
  HARD_REG_SET registers = {};
};

// The sets that hold at one point, oldest first.
class equations
{
public:
  const std::vector<equation> &all () const { return m_all; }

  // Turns the state before an insn into the state after it.
  void step_forward (const step &);

  // Keeps what holds in OTHER too, and says whether anything was lost.
  bool meet (const equations &other);

private:
  bool has (const_rtx set) const;
  void add (rtx set);
  rtx after_step (const step &) const;
  void forget_memory (const rtx_insn *);
  void forget_registers (const HARD_REG_SET &written);
  rtx through_copies (const equation &, const HARD_REG_SET &written) const;

  std::vector<equation> m_all;
};

// The solution for a whole function.  A state that it returns holds until the
// next call.
class equations_flow
{
public:
  explicit equations_flow (const segment_graph &);

  // The state before the insn at POSITION in SEGMENT.
  const equations &before (std::size_t segment, std::size_t position);

  // Takes in a change to SEGMENT.  What holds elsewhere only ever shrinks.
  void update (std::size_t segment);

private:
  void solve (std::set<std::size_t> pending);

  const segment_graph &m_graph;
  std::vector<std::optional<equations>> m_at_start; // Empty if not reached.

  std::optional<std::size_t> m_cursor_segment;
  std::size_t m_cursor_position = 0;
  equations m_cursor;
};

} // namespace peepx::rules
