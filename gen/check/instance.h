// Checks one expansion of a rule.

#pragma once

#include "check/scope.h"
#include "syntax/input_error.h"

namespace peepx
{

struct checked_instance
{
  // One for each order of commutative operands.  None after an error, or if
  // a condition is false for this expansion.
  std::vector<instance> orders;
  std::vector<input_error> errors;
};

checked_instance check_instance (const syntax::rule_body &expanded,
                                 const file_scope &scope, target_facts &target);

} // namespace peepx
