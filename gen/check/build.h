// Types by name, and making and folding expressions.

#pragma once

#include "check/rules.h"

namespace peepx
{

// The RTL mode or GIMPLE type NAME.
std::optional<value_type> find_type (std::string_view name, bool gimple);
std::vector<std::string> type_names (bool gimple);

value_type boolean_type ();
value_type gimple_type (unsigned bits, bool is_signed);

// The type of a number, or of a compare, until its context gives it one.
value_type untyped ();
bool is_untyped (const value_type &type);

// Whether TYPE is an integer of a known width.
bool is_integer (const value_type &type);

expr make (op kind, value_type type, std::vector<expr> args,
           source_place where);
expr make_condition (op kind, std::vector<expr> args, source_place where);
expr make_literal (const mpz_class &value, value_type type, source_place where);
expr make_operand (const instance &rule, std::size_t index, source_place where);
// One of the back end's macros, such as BITS_PER_WORD.
expr make_macro (std::string name, value_type type, source_place where);
expr negation (expr condition);

// E as a literal, if its arguments are literals and its operator can be
// folded; otherwise E.
expr folded (expr e);

// The arms of CONDITION if it is a conjunction; otherwise CONDITION.
std::vector<expr> conjuncts (expr condition);

// Calls VISIT on each part of each of INSNS.
template <typename Insns, typename Visit>
void
for_each_part (Insns &insns, Visit &&visit)
{
  for (auto &insn : insns)
    for (auto &part : insn.parts)
      visit (part);
}

// Calls VISIT on the root of each expression of RULE that is worked out at
// compile time.
template <typename Instance, typename Visit>
void
for_each_test (Instance &rule, Visit &&visit)
{
  for (auto &condition : rule.conditions)
    visit (condition);
  for (auto &assertion : rule.assertions)
    visit (assertion);
  for (auto &guard : rule.guards)
    visit (guard.cost);
  for (auto &warning : rule.warnings)
    visit (warning.when);
}

} // namespace peepx
