#include "matchers/gimple-readings.h"

#include "check/operators.h"

#include <algorithm>

namespace peepx
{

bool
is_stored_comparison (const expr &e)
{
  return is_comparison (e.kind) && e.type.kind != type_kind::boolean;
}

bool
may_be_narrowed (const expr &e)
{
  return std::all_of (e.args.begin (), e.args.end (), [] (const expr &arg) {
    return arg.is_constant
           || (arg.kind == op::convert
               && arg.args[0].type.bits < arg.type.bits);
  });
}

bool
has_readings (const expr &e, bool is_root)
{
  if (e.is_constant || e.args.empty () || is_stored_comparison (e))
    return false;
  const expr &second = e.args.back ();
  switch (e.kind)
    {
    case op::convert:
      return e.args[0].kind == op::convert && e.args[0].args[0].type == e.type;
    case op::bit_and:
    case op::bit_or:
    case op::bit_xor:
    case op::lshr:
    case op::ashr:
      return may_be_narrowed (e);
    case op::add:
      return equal (e.args[0], second);
    case op::sub:
    case op::rotl:
      return second.is_constant;
    case op::udiv:
    case op::umod:
      return second.is_constant && (!is_root || second.kind == op::literal);
    default:
      return e.kind == op::if_then_else || is_comparison (e.kind);
    }
}

bool
may_be_folded (const expr &e)
{
  const std::vector<expr> &compared = e.args[0].args;
  const auto is_simple = [&] (const expr &arm) {
    const expr &plain = arm.kind == op::neg ? arm.args[0] : arm;
    return arm.kind == op::literal
           || std::any_of (compared.begin (), compared.end (),
                           [&] (const expr &c) { return equal (c, plain); });
  };
  return e.kind == op::if_then_else && is_simple (e.args[1])
         && is_simple (e.args[2]);
}

} // namespace peepx
