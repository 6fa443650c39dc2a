// A function's insns, cut into short straight runs.
//
// GCC's own dataflow says whether a register is live.  Rules want to know more:
// which of its bits have a known value (known-bits.h), and which are ever read
// (needed-bits.h).  In
//
//     ldrb r0, [r1]
//     uxtb r0, r0        the top bits are known to be zero already
//     add  r2, r2, r0
//     uxth r2, r2        the top bits are never read
//     strh r2, [r1]
//
// each of the two analyses lets a rule drop one extension.
//
// Their facts are kept for the ends of each run, and worked out from there for
// the insns between.  So a rewrite costs no more in a huge block than in a
// small one.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

// An insn that is not a debug insn, and the registers that it touches.
struct step
{
  explicit step (rtx_insn *);

  // For a SET that holds already, and so kills nothing.  It is put into SPARE,
  // an insn that is not in the function.
  step (rtx_insn *spare, rtx set);

  rtx_insn *insn;
  HARD_REG_SET reads;
  HARD_REG_SET writes; // In whole or in part, surely or perhaps.
  HARD_REG_SET kills;  // Nothing of the old value is left.
};

// A run of insns within one block.  It may be empty.
struct segment
{
  basic_block block = nullptr;
  std::vector<step> steps;
  bool starts_block = false, ends_block = false;

  // Whether control may arrive by an edge that the compiler does not fully
  // control, after which nothing is known.
  bool is_entered_blindly () const;
};

// Rules change the steps of a segment, but never the segments or the edges.
class segment_graph
{
public:
  explicit segment_graph (function *);

  std::size_t size () const { return m_segments.size (); }
  segment &operator[] (std::size_t i) { return m_segments[i]; }
  const segment &operator[] (std::size_t i) const { return m_segments[i]; }

  // A block has at least one segment, and its segments are consecutive.
  std::size_t first_of (basic_block bb) const { return m_first[bb->index]; }
  std::size_t last_of (basic_block bb) const { return m_last[bb->index]; }

private:
  std::vector<segment> m_segments;
  std::vector<std::size_t> m_first, m_last;
};

// The set in PATTERN, if its other parts only clobber registers.
rtx lone_set (rtx pattern);

// Whether WRITER may store to memory that OTHER mentions.
bool may_store_into (const rtx_insn *writer, const_rtx other);

// Whether X is a single general register that holds an integer.
inline bool
is_integer_register (const_rtx x)
{
  return REG_P (x) && REG_NREGS (x) == 1 && SCALAR_INT_MODE_P (GET_MODE (x))
         && TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], REGNO (x));
}

// The width of X, which has a scalar mode.
inline unsigned
bits_of (const_rtx x)
{
  return GET_MODE_UNIT_PRECISION (GET_MODE (x));
}

} // namespace peepx::rules
