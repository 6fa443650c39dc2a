// Typed expression trees, the same for RTL and GIMPLE and for patterns,
// replacements and conditions.

#pragma once

#include "support/diagnostics.h"

#include <gmpxx.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peepx
{

enum class type_kind
{
  none,     // VOIDmode: statements, labels, operands of any mode.
  boolean,  // Conditions, and comparisons that have no mode.
  integer,  // QI ... OI; u8 ... s128.
  flags,    // CC, CCZ, CC_NZ ...
  floating, // SF, DF ...
  opaque    // Any other mode; it can be moved but not computed with.
};

struct value_type
{
  type_kind kind = type_kind::none;
  std::string name;       // "SI", "CCZ", "u32"; empty if it has no mode.
  unsigned bits = 0;      // 0 if not known.
  bool is_signed = false; // Only GIMPLE types have a sign.

  bool operator== (const value_type &o) const
  {
    return kind == o.kind && name == o.name;
  }
  bool operator!= (const value_type &o) const { return !(*this == o); }
};

// What a node computes.  Signs are explicit; in GIMPLE they agree with the
// type of the first argument, and signed overflow is undefined except in
// arithmetic on constants, which wraps.
enum class op
{
  // Leaves.
  literal,  // VALUE, in [0, 2^bits); or any integer if the type has no bits.
  operand,  // OPERAND.
  hard_reg, // TEXT names a hard_register of the target, seen in TYPE.
  cxx,      // TEXT is C++; `$x` has become `operands[N]`.
  symbol,   // TEXT is a name of the back end's, such as UNSPEC_FOO.

  // Arithmetic.  Arguments have the node's type, except for shift counts.
  add,
  sub,
  mul,
  sdiv,
  udiv,
  smod,
  umod,
  neg,
  abs,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shl,
  lshr,
  ashr,
  rotl,
  rotr,
  smin,
  smax,
  umin,
  umax,
  popcount,
  parity,
  clz,
  ctz,
  ffs,
  bswap,

  // Changes of width.  GIMPLE has only CONVERT, by its argument's sign.
  zero_extend,
  sign_extend,
  truncate,
  convert,
  lowpart, // The same register, in a mode of any width.
  zero_extract,
  sign_extract, // (value, width, position)

  // Comparisons: of two integers, or of a flags value and literal 0.  The
  // type is boolean, or an integer for a stored 0 or 1.
  eq,
  ne,
  slt,
  sle,
  sgt,
  sge,
  ult,
  ule,
  ugt,
  uge,
  compare,      // (a, b), of a flags type.
  if_then_else, // (condition, a, b)

  // RTL memory.
  mem, // (address)
  pre_inc,
  pre_dec,
  post_inc,
  post_dec, // (register)
  pre_modify,
  post_modify, // (register, new value)

  // RTL statements and their parts.
  set,     // (destination, source)
  clobber, // (destination)
  use,     // (value)
  strict_low_part,
  pc,
  label_ref,

  chosen, // An operator that matches a predicate of unknown meaning: CHOOSER.
  other,  // Any other RTL or tree code, in lower case in TEXT.

  // Conditions.  && and || take two or more arguments and stop early.
  logical_and,
  logical_or,
  logical_not,
  dead,          // (register) is dead after the first VALUE matched insns.
  same,          // (a, b) are one register, or equal rtxes or trees.
  overlap,       // (register, x): X shares or is addressed by part of it.
  may_alias,     // (mem, mem), with the registers as at the window's start.
  is_volatile,   // (mem), in any of its occurrences in the match.
  auto_inc,      // (mem) has an address with a side effect.
  address_space, // (mem) is not in the generic address space.
  aligned,       // (mem, n) is known to lie at a multiple of N bytes.
  no_wrap,       // (e): no step of E wraps in the sign of its type.
  single_use,    // (value) has one use.
  only_low,      // (register, n): only its low N bits are read afterwards.

  // Compile-time values.  Facts about a register are those before the
  // window.  Constant arithmetic is total, as SMT-LIB defines it.
  uses,        // (value): how many uses it has.
  known_zero,  // (value): a mask of bits that are zero; perhaps not all.
  known_one,   // (value): likewise, of bits that are one.
  sign_copies, // (value): at least so many top bits equal the sign.
  range_min,   // (value): no greater than it, in the sign of its type.
  range_max,   // (value): no less than it.
  regno,       // (register): its number.
  log2,        // (constant): the highest set bit; all ones for 0.
  is_pow2      // (constant), boolean.
};

struct expr
{
  op kind = op::literal;
  value_type type;
  std::vector<expr> args;
  mpz_class value;
  std::string text;

  // The index of an op::operand.  On any other node, that of an operand of
  // kind `part`: the node is, or is equal to, that part of the match, and the
  // matched rtx or SSA name stands for it.
  std::optional<std::size_t> operand;

  // The `one of` operand that chose KIND.  Only op::chosen depends on it.
  std::optional<std::size_t> chooser;

  // Whether the compiler can work the value out once the rule has matched.
  // In a pattern only literals and `const` operands are so.
  bool is_constant = false;

  source_place where;
};

// Whether A and B are the same tree, wherever they were written.
bool equal (const expr &a, const expr &b);

// E as it would be written in a rule, given the names of the operands.
std::string to_text (const expr &e, const std::vector<std::string> &names);

// The RTL code ("plus") and the tree code ("plus_expr") of KIND, or "".
std::string_view rtl_code (op kind);
std::string_view tree_code (op kind);

// The value of a literal, read as signed.
mpz_class signed_value (const expr &literal);

// Calls VISIT on E and every node below it, parents first.
template <typename Expr, typename Visit>
void
for_each_node (Expr &e, Visit &&visit)
{
  visit (e);
  for (auto &arg : e.args)
    for_each_node (arg, visit);
}

} // namespace peepx
