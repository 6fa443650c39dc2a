// Which bits of each general register are known, after register allocation.
//
// A forward analysis.  It starts from constants, extensions, masks and shifts,
// and from the narrow arguments and results that the ABI extends.  It learns
// from branches:
//
//     lsrs r0, r1, #24     r0 has 24 zeros at the top
//     cbnz r0, .L1
//     movs r0, #0          r0 is zero already, so a rule can drop this
//
//     cmp  r2, #9
//     bhi  .L1
//     adds r2, #1          r2 is at most 10
//     uxtb r2, r2          so a rule can drop this too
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
  std::uint64_t least = 0, most = UINT64_MAX; // Read without a sign.
};

// The facts of each register at one point.
class known_bits
{
public:
  // The state on entry to the current function.
  static known_bits on_entry ();

  // The facts of X, read as an integer of BITS bits.
  bit_facts of (const_rtx x, unsigned bits) const;

  // The facts of the low BITS of register REGNO.
  bit_facts of_register (unsigned regno, unsigned bits) const;

  // A set for each register whose whole value is known.
  std::vector<rtx> constants () const;

  // Turns the state before an insn into the state after it.
  void step_forward (const step &);

  // Adds that the comparison CODE holds between register A and B.
  void assume (rtx_code code, const_rtx a, const_rtx b);

  // Keeps what OTHER knows too, and says whether anything was lost.
  bool meet (const known_bits &other);

private:
  struct entry
  {
    unsigned regno;
    bit_facts facts;        // Of the whole word.
    unsigned widenings = 0; // How often a join has widened its range.
  };

  bit_facts of_operation (const_rtx x, unsigned bits) const;
  bit_facts of_shift (const_rtx x, unsigned bits) const;
  bit_facts of_word_after (const_rtx set) const;
  void record (const_rtx reg, bit_facts);
  void record_word (unsigned regno, bit_facts);
  void record_passed (const_rtx reg, const_tree type, const_tree function,
                      bool is_result);
  void record_result (const rtx_insn *call);
  void add (const_rtx reg, const bit_facts &);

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
