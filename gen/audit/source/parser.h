// Parses the part of C++ that back ends write their conditions in.  What it
// cannot read becomes an `unreadable` node, which matters only if it is run.

#pragma once

#include "audit/source/tokens.h"

#include <cstdint>

namespace peepx::audit
{

// Only integer types are told apart.
struct c_type
{
  unsigned bits = 0; // 1 for bool; 0 if it is no integer.
  bool is_signed = true;
  bool is_reference = false;
};

enum class construct
{
  unreadable,
  // Expressions.  TEXT is the name or the operator, PARTS are the operands.
  number,
  name,
  call,
  index,
  member,
  prefix,
  postfix,
  infix,
  assignment,
  conditional,
  cast,
  list, // In braces.

  // Statements.
  block,
  declarations,
  variable,    // TEXT, TYPE and perhaps a first value.
  array,       // TEXT, TYPE, a size and perhaps a list.
  if_else,     // Test, then, else.
  loop,        // Test, body, step.
  do_loop,     // Likewise, but the body runs first.
  switch_on,   // Value, block.
  label,       // A case's value; nothing for `default`.
  return_with, // Perhaps a value.
  break_out,
  go_on
};

struct cxx_node
{
  construct kind = construct::unreadable;
  std::string text;
  std::vector<cxx_node> parts;
  c_type type;
  std::uint64_t number = 0;
};

struct cxx_function
{
  c_type result;
  std::vector<cxx_node> parameters; // Each is a `variable`.
  cxx_node body;
};

cxx_node parse_expression (const token_list &tokens);
cxx_node parse_statements (const token_list &tokens);

// TOKENS run from the result type of NAME to the end of its body.
cxx_function parse_function (const token_list &tokens, const std::string &name);

} // namespace peepx::audit
