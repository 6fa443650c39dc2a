// Turns the expressions of an expanded rule into typed trees.

#pragma once

#include "check/operators.h"
#include "check/scope.h"
#include "syntax/limits.h"

namespace peepx
{

// Where an expression stands.
enum class context
{
  pattern,
  replacement,
  test // A condition, assertion, cost or warning.
};

// Every member throws input_error at a fault.  typer.cc holds names and
// types, operations.cc operators, calls.cc RTL and tree codes, and questions.cc
// what a condition can ask.
class typer
{
public:
  // RULE's operands must be declared before anything is typed.  TARGET gains
  // the registers that are called by number.
  typer (const file_scope &scope, target_facts &target, instance &rule,
         bool verbatim);

  value_type type_named (const std::string &name, source_place where) const;

  expr pattern (const syntax::node &n);
  expr replacement (const syntax::node &n, const value_type &type);
  expr statement (const syntax::node &n, context where);
  expr condition (const syntax::node &n);
  expr constant (const syntax::node &n);
  expr register_named (const syntax::node &n);

  std::size_t tunable_named (const syntax::node &n) const;

  // The C++ of N, with each `$name` replaced.
  std::string cxx_text (const syntax::node &n);

  // Whether the match so far has met the operand INDEX.
  bool is_bound (std::size_t index) const { return m_bound[index]; }

  std::optional<std::size_t> find_operand (const std::string &name) const;

private:
  using node = syntax::node;

  bool is_gimple () const { return m_target.is_gimple (); }
  std::string describe (const expr &e) const;
  value_type default_type () const;
  std::optional<value_type> mode_of (const node &n) const;
  void cannot_model (const std::string &reason);
  void needs_size (const value_type &type);
  void mismatch (const source_place &where, const std::string &message);

  expr type (const node &n);
  expr type_name (const node &n);
  expr type_operand (std::size_t index, const node &n);
  expr type_operation (const node &n);
  expr type_logical (op kind, const node &n);
  expr type_choice (const node &n);
  expr type_chosen (std::size_t index, const node &n);
  expr apply (const operator_info &info, const node &n, std::vector<expr> args);
  const operator_info &with_sign (const node &n, const std::vector<expr> &args);
  expr in_other_sign (const operator_info &info, const node &n,
                      std::vector<expr> args);
  std::vector<expr> type_arguments (const node &n);
  std::vector<expr> type_arguments (const node &n, std::size_t count);
  void coerce (expr &e, const value_type &type);
  void settle (expr &e);
  bool unify (expr &a, expr &b, const source_place &where);
  expr as_condition (expr e);
  expr converted (expr e, const value_type &type) const;

  expr type_call (const node &n);
  expr type_special (const operator_info &info, const node &n);
  expr type_query (const node &n);
  expr type_set (const node &n);
  expr type_extension (op kind, const node &n);
  expr type_extraction (op kind, const node &n);
  expr type_lowpart (expr of, const value_type &type, const node &n);
  expr type_memory (op kind, const node &n);
  expr type_relation (op kind, const node &n);
  expr type_fact (op kind, const node &n);
  expr type_numbered_register (const node &n);
  expr type_other_rtl (const node &n, std::string_view format);
  expr type_tree_code (const node &n);
  value_type result_type (const std::string &code, const node &n,
                          const std::vector<expr> &args) const;
  value_type required_mode (const node &n) const;
  bool may_be (const expr &e, operand_kind kind) const;
  void require (const expr &e, operand_kind kind) const;
  void check_destination (const expr &e);

  const file_scope &m_scope;
  target_facts &m_target;
  instance &m_rule;
  bool m_verbatim;
  context m_context = context::pattern;
  std::vector<bool> m_bound = std::vector<bool> (limits::operands);
};

} // namespace peepx
