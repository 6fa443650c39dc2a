// The integers of C++, known or not, with the host's widths and conversions.

#pragma once

#include "audit/source/parser.h"
#include "audit/symbolic/path.h"

namespace peepx::audit
{

constexpr c_type bool_type{ 1, false }, int_type{ 32, true },
    unsigned_type{ 32, false }, long_type{ 64, true };

struct integer
{
  c_type type = int_type;
  std::int64_t number = 0; // If there is no FORMULA.
  // A truth for a bool; otherwise 64 bits, extended as TYPE says.
  std::optional<term> formula;
};

integer known_integer (std::int64_t number, c_type type = int_type);

// FORMULA is a truth, or has 64 bits.
integer integer_of (const term &formula, c_type type = long_type);

term bits_of (z3::context &z3, const integer &a);
term truth_of (z3::context &z3, const integer &a);

integer converted (const integer &a, const c_type &type);
c_type common_type (const c_type &a, const c_type &b);

// A SYMBOL B, for any operator of C but &&, || and the comma.  What C leaves
// undefined gives an unknown, except that signed numbers wrap.
integer calculated (path &way, const std::string &symbol, const integer &a,
                    const integer &b);

} // namespace peepx::audit
