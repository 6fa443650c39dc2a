// The insns that an RTL rule is shown, and what is known around them.
//
// A window plays the part of the buffer in GCC's peephole2 pass, and answers
// the same questions.  It has no fixed length: a matcher asks for one insn
// after another until a test fails.
//
// It also records which of its answers a rule was given.  If the rule took a
// register for dead, a debugger must no longer be shown what is in it.

#pragma once

#include "rules/dataflow/equations.h"
#include "rules/dataflow/known-bits.h"
#include "rules/dataflow/needed-bits.h"
#include "rules/rule.h"

namespace peepx::rules
{

// A function's insns and dataflow.  Nothing is solved until a rule asks.
class function_flow
{
public:
  explicit function_flow (function *fn) : graph (fn) {}

  needed_bits_flow &needed ();
  known_bits_flow &known ();

  // The sets that hold before the insn at POSITION and may bear on it, latest
  // first.
  std::vector<rtx> premises (std::size_t segment, std::size_t position);

  // Takes in a change to SEGMENT.
  void update (std::size_t segment);

  segment_graph graph;

  // Whether some register now lives past one of GCC's notes of its death.
  bool has_stale_notes = false;

  // Whether the rules have seen this function before.
  bool is_second_look = false;

  // An insn outside the function, which holds the premise of a window.
  rtx_insn *spare_insn ();

private:
  rtx_insn *m_spare = nullptr;
  std::optional<equations_flow> m_equations;
  std::optional<needed_bits_flow> m_needed;
  std::optional<known_bits_flow> m_known;
};

// Other insns may lie between a window's first two, if one of the two can move
// past them.  A rule then sees the code as it would be after that move.
enum class motion
{
  none,
  first_sinks,
  second_rises
};

class window
{
public:
  // The insns from position FIRST of SEGMENT on; or that one, and then those
  // from SECOND on.  A commit spends the window.
  window (function_flow &, std::size_t segment, std::size_t first);
  window (function_flow &, std::size_t segment, std::size_t first,
          std::size_t second, motion);

  // A set that holds already, and then the insns from FIRST on.  Running it
  // again would do nothing, so a rule applies if it emits that set as it is.
  window (function_flow &, std::size_t segment, rtx premise, std::size_t first);

  bool is_second_look () const { return m_flow.is_second_look; }
  bool has_premise () const { return m_premise.has_value (); }

  // Whether there is an insn N, counting from 0.
  bool reaches (std::size_t n);

  // Whether a rule may replace the first LENGTH insns.
  bool admits (std::size_t length) const
  {
    return length > 1 || (m_motion == motion::none && !m_premise);
  }

  // Whether any rule liked the first insn enough to ask for another.
  bool wanted_more () const { return m_wanted_more; }

  // Insn N, which the window must reach.
  rtx_insn *insn (std::size_t n) const { return at (n).insn; }
  rtx pattern (std::size_t n) const { return PATTERN (insn (n)); }
  rule_place place () const;

  // Starts on another rule, which has relied on no fact so far.
  void forget_assumptions () { m_assumed = {}; }

  // These speak of the point after the first N insns.
  bool is_dead (std::size_t n, unsigned regno);
  bool is_dead (std::size_t n, const_rtx reg);
  bool only_low_bits_needed (std::size_t n, const_rtx reg, unsigned bits);

  // A register of the class that CONSTRAINT names, which is dead after FROM
  // insns, is not set until TO have run and is not in TAKEN, to which it is
  // added.  Null if there is none.
  rtx find_scratch (std::size_t from, std::size_t to, const char *constraint,
                    machine_mode, HARD_REG_SET *taken);

  // The known bits of X at the start of the window.
  bit_facts facts_of (const_rtx x);

private:
  friend class replacement;

  // What the current rule has been told.
  struct assumptions
  {
    HARD_REG_SET dead, partly_dead;
    bool known_bits;
  };

  std::size_t position (std::size_t n) const
  {
    return n == 0 ? m_first : m_second + n - 1;
  }
  const step &at (std::size_t n) const
  {
    return n == 0 && m_premise ? *m_premise : m_steps[position (n)];
  }

  needed_bits needed_after (std::size_t n) const;
  const known_bits &known ();

  function_flow &m_flow;
  const std::size_t m_segment;
  std::vector<step> &m_steps;
  const std::size_t m_first, m_second;
  const motion m_motion;
  std::optional<step> m_premise;

  bool m_wanted_more = false;
  assumptions m_assumed = {};
  std::optional<known_bits> m_known_after_sinking;
};

} // namespace peepx::rules
