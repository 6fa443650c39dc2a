// Liveness of hard registers, refined to how many low bits are ever read.
//
// A backward analysis.  The low bits of a sum, a product or a left shift depend
// only on the low bits of its operands, so a narrow use narrows all that leads
// to it:
//
//     sxth r1, r1          16 bits are needed, so a rule can drop this
//     add  r1, r1, r2      16 bits of r1 and of r2 are needed
//     strh r1, [r0]        16 bits of r1, and all of r0
//
// It may say that more is needed than is, but never less.

#pragma once

#include "rules/dataflow/segments.h"

namespace peepx::rules
{

// What the rest of the function may read of each register.
class needed_bits
{
public:
  static constexpr unsigned all = ~0U;

  needed_bits () = default;

  // All of ALWAYS_LIVE is needed, even just before an insn that sets it.
  explicit needed_bits (const HARD_REG_SET &always_live);

  // How many low bits of REGNO: 0 if it is dead, 8, 16, 32 or ALL.
  unsigned of (unsigned regno) const;
  const HARD_REG_SET &live () const { return m_beyond[0]; }

  // Each adds to what is needed: the low BITS of REGNO, or whole registers.
  void need (unsigned regno, unsigned bits);
  void need (const HARD_REG_SET &);

  // Adds what OTHER needs, and says whether that was anything new.
  bool merge (const needed_bits &other);

  // Turns the state after an insn into the state before it.
  void step_back (const step &);

private:
  void need_for_value (const_rtx, unsigned bits);
  void need_for_set (const_rtx, const needed_bits &after);

  static constexpr std::array<unsigned, 4> widths = { 0, 8, 16, 32 };

  // The registers of which more than WIDTHS[I] bits are read.
  std::array<HARD_REG_SET, widths.size ()> m_beyond = {};
  HARD_REG_SET m_always_live = {};
};

// The solution for a whole function.  A state that it returns holds until the
// next call.
class needed_bits_flow
{
public:
  explicit needed_bits_flow (const segment_graph &);

  // The state after the insn at POSITION in SEGMENT.
  const needed_bits &after (std::size_t segment, std::size_t position);

  // Takes in a change to SEGMENT.  What other segments need only ever grows.
  void update (std::size_t segment);

private:
  void solve (std::set<std::size_t> pending);

  const segment_graph &m_graph;
  std::vector<needed_bits> m_at_end;

  std::optional<std::size_t> m_cached_segment;
  std::vector<needed_bits> m_cached_after;
};

} // namespace peepx::rules
