// The meaning of GCC's integer operators, as Z3 bit-vector terms.

#pragma once

#include "prove/term.h"

#include <optional>
#include <string_view>
#include <vector>

namespace peepx::prove
{

// What an operator gives for some operands.  RTL and GIMPLE agree on this much;
// they differ in what happens outside the domain and on overflow.
struct operation
{
  term value;
  // False for a shift past the width, a division by zero, and the like.  VALUE
  // then means nothing.
  term in_domain;
  // Whether the exact result does not fit, with the operands read as signed or
  // as unsigned.
  term signed_overflow;
  term unsigned_overflow;
};

// Applies CODE, named as in rtl.def, giving a result of WIDTH bits; a
// comparison gives 0 or 1. The divisions that only GIMPLE has are floor_div,
// ceil_div, round_div and exact_div, with their _mod partners, and the same
// with a leading "u".  Returns nothing if CODE has no model.
std::optional<operation> apply_operator (std::string_view code, unsigned width,
                                         const std::vector<term> &operands);

// The truth of comparison CODE, or nothing if CODE is no integer comparison.
std::optional<term> compare (std::string_view code, const term &a,
                             const term &b);

} // namespace peepx::prove
