// The machine before the window of an RTL rule, with what the compiler knows
// about it: the meaning of the rule's conditions.

#pragma once

#include "prove/rtl/executor.h"

namespace peepx::prove
{

class window : public executor
{
public:
  // Liveness inside the window follows from what MATCH, once it has run, reads
  // and sets.
  window (z3::context &z3, const instance &rule, const layout &where,
          const executor &match)
      : executor (z3, rule, where), m_match (match)
  {
    if (!where.may_coincide.empty ())
      assume_numbering ();
    assume (registers ().aliases_agree ());
  }

  // Whether R is live after the first DONE matched instructions.
  term is_live (unsigned r, std::size_t done) const;

  // The bits of R that are read after the window, if it is live.  Call
  // conditions () first.
  term wanted_bits (unsigned r) const;

  term scratches_are_free () const;

private:
  // If WHEN holds, only the bits KEPT of register R are read.
  struct limit
  {
    unsigned r;
    term when, kept;
  };

  std::optional<term> special_truth (const expr &e) override;
  std::optional<term> special_value (const expr &e) override;

  template <typename predicate>
  term any_register (const expr &e, predicate holds_of) const;
  void assume_numbering ();
  term is_dead (const expr &e);
  term reads_only_low (const expr &e);
  term is_aligned (const expr &e);
  term are_same (const expr &a, const expr &b);
  std::optional<term> memory_truth (const expr &e);

  const executor &m_match;
  std::vector<limit> m_limits;
  bool m_is_numbered = false;
};

} // namespace peepx::prove
