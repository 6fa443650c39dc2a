/* Integer expressions of a plan: loop bounds, conditions and subscripts.  */

#pragma once

#include <cstdint>
#include <vector>

namespace peepx::loops
{

/* An integer variable: a parameter of the SCoP, a counter, a tile's edge.  */
using symbol = unsigned;

struct index_expr
{
  /* Comparisons and logic give 0 or 1.  Divisors are positive constants.  */
  enum class op
  {
    constant,
    variable,
    add,
    subtract,
    multiply,
    min,
    max,
    floor_divide,
    truncate_divide,
    remainder,
    equal,
    at_most,
    both,
    either,
    select
  };

  op code = op::constant;
  /* The constant, or the variable's symbol.  */
  std::int64_t value = 0;
  std::vector<index_expr> operands;

  static index_expr constant (std::int64_t value);
  static index_expr variable (symbol name);
  /* CODE of A and B, with neutral operands folded away.  */
  static index_expr binary (op code, index_expr a, index_expr b);

  bool is (std::int64_t number) const;
  bool mentions (symbol name) const;
  /* Its value, given those of the SYMBOLS.  */
  std::int64_t evaluate (const std::vector<std::int64_t> &symbols) const;
  bool operator== (const index_expr &other) const;
};

index_expr operator+ (index_expr a, index_expr b);
index_expr operator- (index_expr a, index_expr b);
index_expr operator* (index_expr a, std::int64_t factor);

/* The least multiple of UNIT that is at least VALUE, which is not negative.  */
constexpr std::int64_t
next_multiple (std::int64_t value, std::int64_t unit)
{
  return (value + unit - 1) / unit * unit;
}

} // namespace peepx::loops
