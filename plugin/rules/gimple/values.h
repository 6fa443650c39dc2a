// How GIMPLE rules see a value.  It is an SSA name, a constant, or an
// expression that has no name: the condition of a branch, another spelling of a
// statement, or a part of a replacement that is not yet made.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

// The integer type of that width and sign.
inline tree
integer_type (unsigned bits, signop sign)
{
  return build_nonstandard_integer_type (bits, sign == UNSIGNED);
}

// A number for the width and sign of an integer, so that one switch tests both.
constexpr int
type_key (unsigned bits, signop sign)
{
  return sign == SIGNED ? -int (bits) : int (bits);
}

// The type_key of VALUE, or 0 if it is not a plain integer.
int type_key_of (tree value);

// The operation that defines VALUE, with every conversion as NOP_EXPR;
// INTEGER_CST for a constant; ERROR_MARK if rules may not look further.
tree_code code_of (tree value);

// Operand N of that operation.
tree operand_of (tree value, unsigned n);

// What VALUE is a copy of, or VALUE.
tree original_of (tree value);

// An operation that is not folded, with a constant last where it may be.
tree expression (tree_code, tree type, tree a, tree b = NULL_TREE,
                 tree c = NULL_TREE);

bool is_integer_comparison (tree value);
tree opposite_of (tree condition);
tree condition_of (const gcond *branch);

// A constant of TYPE, from its hexadecimal DIGITS.
tree literal (tree type, const char *digits);

// CONSTANT with its bytes reversed.
tree swap_bytes (tree constant);

// Whether VALUE is loaded from memory.
bool is_loaded (tree value);

// Whether the target reads two bytes at any address with one quick load.
bool has_unaligned_loads ();

// How many statements read VALUE.
unsigned count_uses (tree value);

// CONSTANT, brought into the range of a cost.
std::uint64_t as_cost (tree constant);

} // namespace peepx::rules
