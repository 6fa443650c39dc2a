// Turns the C++ of a define_peephole2 into clauses of a rule.  Tests that the
// prover understands are recognised; the rest stays in backquotes.

#pragma once

#include "check/rules.h"

namespace peepx
{

// What the conditions are about.  OPERANDS are by number.
struct imported_match
{
  const target_facts &target;
  std::vector<operand> operands;
  std::size_t length; // In instructions.
};

// Both give whole lines, or nothing if there is no C++.
std::string if_clause (const std::string &condition,
                       const imported_match &match);
std::string prepare_clause (const std::string &statements,
                            const imported_match &match);

} // namespace peepx
