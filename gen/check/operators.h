// The names and shapes of operators, RTL codes and tree codes.

#pragma once

#include "check/expr.h"

namespace peepx
{

// How an operator is typed.
enum class signature
{
  unary,      // T -> T
  binary,     // T, T -> T
  shift,      // T, any integer -> T
  comparison, // T, T -> boolean
  special     // By a rule of its own.
};

enum class sign
{
  either,
  is_signed,
  is_unsigned
};

struct operator_info
{
  op kind;
  std::string_view symbol; // Infix or prefix; empty if it is only called.
  std::string_view name;   // As a call: the RTL code, if there is one.
  std::string_view tree;   // The tree code.
  signature shape;
  sign signedness = sign::either;
  bool is_rtl = true;
};

// Null for leaves, op::chosen and op::other.
const operator_info *info_of (op kind);
const operator_info *operator_named (std::string_view name);
const operator_info *operator_spelt (std::string_view symbol,
                                     std::size_t arity);

// The operator for the tree code NAME, which may lack its "_expr", on a type
// of the given sign.
const operator_info *tree_operator (std::string_view name, bool is_signed);

// The operator that TEXT stands for in a `one of`.
const operator_info *choice_operator (std::string_view text);

bool is_commutative (op kind);
bool is_comparison (op kind);
bool is_auto_increment (op kind);

// The fields of the RTL code NAME: 'e' for an rtx, 'E' for a vector of them,
// 'i' for a number or the name of one, and 's' for a string.
std::optional<std::string_view> rtl_format (std::string_view name);

// How many operands the tree code NAME takes, if it is one that has no op.
std::optional<std::size_t> other_tree_arity (std::string_view name);

// Everything that can be called, for suggestions.
std::vector<std::string> callable_names (bool gimple);

} // namespace peepx
