#include "rules/gimple/ranges.h"

#include <gimple-range.h>

namespace peepx::rules
{

interval
whole_of (const_tree type)
{
  const signop sign = TYPE_SIGN (type);
  const unsigned bits = TYPE_PRECISION (type);
  return { widest_int::from (wi::min_value (bits, sign), sign),
           widest_int::from (wi::max_value (bits, sign), sign) };
}

// The extremes of a product are among the products of the extremes.
static interval
product (const interval &a, const interval &b)
{
  interval result = { a.least * b.least, a.least * b.least };
  for (const widest_int &x : { a.least, a.greatest })
    for (const widest_int &y : { b.least, b.greatest })
      {
        wi::overflow_type overflow;
        const widest_int corner = wi::smul (x, y, &overflow);
        result = { wi::smin (result.least, corner),
                   wi::smax (result.greatest, corner),
                   result.may_wrap || overflow };
      }
  return result;
}

// The result of an operation on integers that have no bounds.
static interval
exact_result (tree_code code, tree type, const interval &a, const interval &b)
{
  const interval whole = whole_of (type);
  switch (code)
    {
    case NOP_EXPR:
      return a;
    case PLUS_EXPR:
      return { a.least + b.least, a.greatest + b.greatest };
    case MINUS_EXPR:
      return { a.least - b.greatest, a.greatest - b.least };
    case NEGATE_EXPR:
      return { -a.greatest, -a.least };
    case ABS_EXPR:
      return { 0, wi::smax (-a.least, a.greatest) };
    case MULT_EXPR:
      return product (a, b);
    case LSHIFT_EXPR:
      if (wi::neg_p (b.least) || wi::ges_p (b.greatest, TYPE_PRECISION (type)))
        return { whole.least, whole.greatest, true };
      return product (
          a, { widest_int (1) << b.least, widest_int (1) << b.greatest });
    // Only the most negative number divided by -1 can overflow.
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      return { whole.least, whole.greatest,
               wi::neg_p (b.least) && a.least == whole.least };
    default:
      return whole;
    }
}

// A result that leaves its type wraps, and may then be anything.
interval
combine (tree_code code, tree type, const interval &a, const interval &b)
{
  const interval whole = whole_of (type);
  const interval result = exact_result (code, type, a, b);
  if (a.may_wrap || b.may_wrap || result.may_wrap
      || wi::lts_p (result.least, whole.least)
      || wi::gts_p (result.greatest, whole.greatest))
    return { whole.least, whole.greatest, true };
  return result;
}

void
range_source::release ()
{
  if (std::exchange (m_is_enabled, false))
    disable_ranger (m_function);
}

// The ranger is started at the first question, since most functions raise none.
interval
range_source::at (tree value, gimple *statement)
{
  if (TREE_CODE (value) == INTEGER_CST)
    return { wi::to_widest (value), wi::to_widest (value) };
  if (!m_is_enabled)
    {
      calculate_dominance_info (CDI_DOMINATORS);
      enable_ranger (m_function);
      m_is_enabled = true;
    }
  int_range_max range;
  if (!get_range_query (m_function)->range_of_expr (range, value, statement)
      || range.undefined_p ())
    return whole_of (TREE_TYPE (value));
  const signop sign = TYPE_SIGN (TREE_TYPE (value));
  return { widest_int::from (range.lower_bound (), sign),
           widest_int::from (range.upper_bound (), sign) };
}

} // namespace peepx::rules
