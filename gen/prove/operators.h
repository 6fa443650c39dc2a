// The meaning of GCC's integer operators, as Z3 bit-vector terms.

#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include <z3++.h>

namespace peepx::prove
{

// What an operator gives for some operands.  RTL and GIMPLE agree on this much;
// they differ in what happens outside the domain and on overflow.
struct operation
{
  z3::expr value;
  // False for a shift past the width, a division by zero, and the like.  VALUE
  // then means nothing.
  z3::expr in_domain;
  // Whether the exact result does not fit, with the operands read as signed or
  // as unsigned.
  z3::expr signed_overflow;
  z3::expr unsigned_overflow;
};

// Applies CODE, named as in rtl.def, giving a result of WIDTH bits; a
// comparison gives 0 or 1. The divisions that only GIMPLE has are floor_div,
// ceil_div, round_div and exact_div, with their _mod partners, and the same
// with a leading "u".  Returns nothing if CODE has no model.
std::optional<operation> apply_operator (std::string_view code, unsigned width,
                                         const std::vector<z3::expr> &operands);

// The truth of comparison CODE, or nothing if CODE is no integer comparison.
std::optional<z3::expr> compare (std::string_view code, const z3::expr &a,
                                 const z3::expr &b);

inline unsigned
width_of (const z3::expr &value)
{
  return value.get_sort ().bv_size ();
}

// VALUE truncated or extended to WIDTH bits.
z3::expr resize (const z3::expr &value, unsigned width, bool is_signed);

// 1 or 0 in WIDTH bits.
z3::expr from_truth (const z3::expr &truth, unsigned width);

} // namespace peepx::prove
