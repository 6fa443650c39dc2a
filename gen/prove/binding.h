// Matches the pattern of one rule against the pattern or the replacement of
// another.

#pragma once

#include "check/rules.h"

namespace peepx::prove
{

// One side of a rule: a tree for each RTL instruction, or the one tree of a
// GIMPLE rule.
using shape = std::vector<expr>;

shape match_shape (const instance &rule);
shape emit_shape (const instance &rule);

// What the operands of GENERAL stand for, in terms of those of SPECIFIC.
class binding
{
public:
  binding (const instance &general, const instance &specific);

  // Whether PATTERN, a part of GENERAL, matches SUBJECT wherever requirements
  // () hold.
  bool match (const expr &pattern, const expr &subject);

  // Whether two trees over the operands of SPECIFIC are equal wherever
  // requirements () hold.
  bool equate (const expr &a, const expr &b);

  // Whether GENERAL finds its scratches wherever SPECIFIC does.
  bool match_scratches ();

  // E, a part of GENERAL, over the operands of SPECIFIC; nothing if one of its
  // own is unbound.
  std::optional<expr> substitute (const expr &e) const;

  const std::vector<expr> &requirements () const { return m_requirements; }

private:
  bool accepts (const operand &wanted, const expr &subject) const;
  bool require_equal (const expr &a, const expr &b);
  std::optional<std::string> substitute_cxx (const std::string &text) const;

  const instance &m_general, &m_specific;
  std::vector<std::optional<expr>> m_values;
  std::vector<expr> m_requirements;
};

// The boolean KIND of ARGUMENTS.
expr make_condition (op kind, std::vector<expr> arguments);

} // namespace peepx::prove
