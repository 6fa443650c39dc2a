#include "loops/schedule/index.h"

#include <algorithm>
#include <utility>

namespace peepx::loops
{

index_expr
index_expr::constant (std::int64_t value)
{
  return { op::constant, value, {} };
}

index_expr
index_expr::variable (symbol name)
{
  return { op::variable, name, {} };
}

/* GCC would fold these too.  Folding here keeps dumps readable, and lets
   callers ask `is (1)' of a condition.  */
index_expr
index_expr::binary (op code, index_expr a, index_expr b)
{
  switch (code)
    {
    case op::add:
    case op::either:
      if (a.is (0))
        return b;
      [[fallthrough]];
    case op::subtract:
      if (b.is (0))
        return a;
      break;
    case op::multiply:
    case op::both:
      if (a.is (1))
        return b;
      [[fallthrough]];
    case op::floor_divide:
    case op::truncate_divide:
      if (b.is (1))
        return a;
      break;
    case op::min:
    case op::max:
      if (a == b)
        return a;
      break;
    default:
      break;
    }
  return { code, 0, { std::move (a), std::move (b) } };
}

bool
index_expr::is (std::int64_t number) const
{
  return code == op::constant && value == number;
}

bool
index_expr::mentions (symbol name) const
{
  if (code == op::variable)
    return value == name;
  return std::any_of (operands.begin (), operands.end (),
                      [&] (const index_expr &e) { return e.mentions (name); });
}

/* The overflow test of a plan comes after its price, so the arithmetic wraps.
 */
std::int64_t
index_expr::evaluate (const std::vector<std::int64_t> &symbols) const
{
  if (code == op::constant)
    return value;
  if (code == op::variable)
    return symbols[value];
  const std::int64_t a = operands[0].evaluate (symbols);
  if (code == op::select)
    return operands[a ? 1 : 2].evaluate (symbols);
  const std::int64_t b = operands[1].evaluate (symbols);
  switch (code)
    {
    case op::add:
      return std::uint64_t (a) + b;
    case op::subtract:
      return std::uint64_t (a) - b;
    case op::multiply:
      return std::uint64_t (a) * b;
    case op::min:
      return std::min (a, b);
    case op::max:
      return std::max (a, b);
    case op::floor_divide:
      return b > 0 ? a / b - (a % b < 0) : 0;
    case op::truncate_divide:
      return b > 0 ? a / b : 0;
    case op::remainder:
      return b > 0 ? a % b : 0;
    case op::equal:
      return a == b;
    case op::at_most:
      return a <= b;
    case op::both:
      return a && b;
    default:
      return a || b;
    }
}

bool
index_expr::operator== (const index_expr &other) const
{
  return code == other.code && value == other.value
         && operands == other.operands;
}

index_expr
operator+ (index_expr a, index_expr b)
{
  return index_expr::binary (index_expr::op::add, std::move (a), std::move (b));
}

index_expr
operator- (index_expr a, index_expr b)
{
  return index_expr::binary (index_expr::op::subtract, std::move (a),
                             std::move (b));
}

index_expr
operator* (index_expr a, std::int64_t factor)
{
  return index_expr::binary (index_expr::op::multiply, std::move (a),
                             index_expr::constant (factor));
}

} // namespace peepx::loops
