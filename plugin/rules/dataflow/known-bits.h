// Which bits of each general register are known, after register allocation.
//
// A forward analysis.  It starts from constants, extensions, masks and shifts,
// and learns from a branch on equality:
//
//     lsrs r0, r1, #24     r0 has 24 zeros at the top
//     cbnz r0, .L1
//     movs r0, #0          r0 is zero already, so a rule can drop this
//
// Facts are true but need not be complete.

#pragma once

#include "rules/dataflow/segments.h"

namespace peepx::rules
{

// What is known of a value of some width up to 64.  Masks are clear above it.
struct bit_facts
{
  std::uint64_t zeros = 0, ones = 0;
  unsigned sign_copies = 1; // How many top bits are equal, at least.
};

// The facts of each register at one point.
class known_bits
{
public:
  // The facts of X, read as an integer of BITS bits.
  bit_facts of (const_rtx x, unsigned bits) const;

  // The facts of the low BITS of register REGNO.
  bit_facts of_register (unsigned regno, unsigned bits) const;

  // Turns the state before an insn into the state after it.
  void step_forward (const step &);

  // Adds that register A equals B.
  void assume_equal (const_rtx a, const_rtx b);

  // Keeps what OTHER knows too, and says whether anything was lost.
  bool meet (const known_bits &other);

private:
  struct entry
  {
    unsigned regno;
    bit_facts facts; // Of the whole word.
  };

  bit_facts of_operation (const_rtx x, unsigned bits) const;
  bit_facts of_shift (const_rtx x, unsigned bits) const;
  void record (const_rtx reg, bit_facts);

  // Few registers have facts at any one point.
  std::vector<entry> m_entries;
};

// The solution for a whole function.  A state that it returns holds until the
// next call.
class known_bits_flow
{
public:
  explicit known_bits_flow (const segment_graph &);

  // The state before the insn at POSITION in SEGMENT.
  const known_bits &before (std::size_t segment, std::size_t position);

  // Takes in a change to SEGMENT.  What other segments know only ever shrinks.
  void update (std::size_t segment);

private:
  void solve (std::set<std::size_t> pending);

  const segment_graph &m_graph;
  std::vector<std::optional<known_bits>> m_at_start; // Empty if not reached.

  // The last answer.  Questions come in the order of the insns, so the next is
  // mostly a step further.
  std::optional<std::size_t> m_cursor_segment;
  std::size_t m_cursor_position = 0;
  known_bits m_cursor;
};

} // namespace peepx::rules
