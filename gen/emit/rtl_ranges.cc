// The part of rtl_text that knows when a constant cannot wrap.  After
//
//     UINTVAL (operands[3]) < 64 && UINTVAL (operands[4]) < 64
//
// their sum is just INTVAL (operands[3]) + INTVAL (operands[4]), with no cast
// and no mask, as anyone would write it.

#include "emit/rtl_text.h"
#include "emit/spelling.h"

#include <array>

namespace peepx
{

using namespace spelling;

namespace
{

mpz_class
two_to (unsigned long power)
{
  return mpz_class (1) << power;
}

value_span
span_of_type (const value_type &type)
{
  const mpz_class half = two_to ((type.bits ? type.bits : 64) - 1);
  return { -half, half - 1 };
}

bool
lies_within (const value_span &inner, const value_span &outer)
{
  return inner.least >= outer.least && inner.greatest <= outer.greatest;
}

// Whether int, unsigned and HOST_WIDE_INT all hold these values.
bool
suits_any_type (const value_span &span)
{
  return lies_within (span, { 0, two_to (31) - 1 });
}

value_span
span_of_corners (const std::array<mpz_class, 4> &corners)
{
  const auto [least, greatest]
      = std::minmax_element (corners.begin (), corners.end ());
  return { *least, *greatest };
}

// The values of A KIND B in TYPE, if C++ works them out as the prover does.
std::optional<value_span>
span_of_operation (op kind, const value_span &a, const value_span &b,
                   const value_type &type)
{
  const bool are_natural = a.least >= 0 && b.least >= 0;
  const bool is_count = lies_within (b, { 0, type.bits - 1 });
  switch (kind)
    {
    case op::add:
      return value_span{ a.least + b.least, a.greatest + b.greatest };
    case op::sub:
      return value_span{ a.least - b.greatest, a.greatest - b.least };
    case op::mul:
      return span_of_corners ({ a.least * b.least, a.least * b.greatest,
                                a.greatest * b.least,
                                a.greatest * b.greatest });
    case op::bit_and:
      if (a.least >= 0 || b.least >= 0)
        return value_span{ 0, b.least >= 0 ? b.greatest : a.greatest };
      return span_of_type (type);
    case op::bit_or:
    case op::bit_xor:
      return span_of_type (type);
    case op::shl:
      if (!are_natural || !is_count)
        return std::nullopt;
      return value_span{ a.least, a.greatest << b.greatest.get_ui () };
    case op::lshr:
    case op::ashr:
      if (!is_count || (kind == op::lshr && !are_natural))
        return std::nullopt;
      return value_span{ a.least < 0 ? a.least : 0,
                         a.greatest > 0 ? a.greatest : 0 };
    case op::sdiv:
    case op::udiv:
    case op::smod:
    case op::umod:
      if (!are_natural || b.least == 0)
        return std::nullopt;
      return value_span{ 0, a.greatest };
    default:
      return std::nullopt;
    }
}

} // namespace

std::string
plain_value::widened () const
{
  return is_wide       ? text
         : text == "1" ? "HOST_WIDE_INT_1"
                       : "(HOST_WIDE_INT) " + text;
}

std::optional<plain_value>
rtl_text::plain_operation (const expr &e) const
{
  const std::optional<plain_value> a = plain (e.args[0]),
                                   b
                                   = e.args.size () > 1 ? plain (e.args[1]) : a;
  if (!a || !b)
    return std::nullopt;
  if (e.kind == op::sign_extend || e.kind == op::truncate
      || (e.kind == op::zero_extend && a->span.least >= 0))
    return a;
  if (e.kind == op::neg || e.kind == op::bit_not)
    {
      const int less = e.kind == op::bit_not;
      const std::string text = a->widened ();
      return plain_value{ c_symbol (e.kind)
                              + (text[0] == '-' ? "(" + text + ")" : text),
                          { -a->span.greatest - less, -a->span.least - less },
                          true };
    }
  const std::optional<value_span> span
      = span_of_operation (e.kind, a->span, b->span, e.type);
  if (!span)
    return std::nullopt;
  const bool is_shift = info_of (e.kind)->shape == signature::shift;
  const bool is_wide = a->is_wide || (b->is_wide && !is_shift);
  const bool stays_narrow = !is_wide && !is_shift && suits_any_type (a->span)
                            && suits_any_type (b->span)
                            && suits_any_type (*span);
  return plain_value{ infix (is_wide || stays_narrow ? a->text : a->widened (),
                             c_symbol (e.kind), b->text),
                      *span, !stays_narrow };
}

std::optional<plain_value>
rtl_text::plain (const expr &e) const
{
  std::optional<plain_value> result;
  const value_span whole = span_of_type (e.type);
  if (e.kind == op::literal)
    {
      const mpz_class value = signed_value (e);
      return plain_value{ integer_text (value),
                          { value, value },
                          !value.fits_sint_p () };
    }
  if (e.kind == op::operand)
    result = { call ("INTVAL", { rtx (e) }), whole, true };
  else if (e.kind == op::symbol && e.text == "BITS_PER_WORD")
    result = { e.text, { 1, 1024 }, false };
  else if (e.kind == op::log2 || e.kind == op::popcount)
    result = { bit_count (e), { e.kind == op::log2 ? -1 : 0, 64 }, false };
  else if (e.kind == op::regno && !is_any (e.args[0])
           && e.args[0].kind != op::lowpart)
    result = { regno (e.args[0]), { 0, two_to (16) }, false };
  else if (m_host == host::back_end && e.kind == op::sign_copies)
    result = { register_fact (e), { 1, e.args[0].type.bits }, false };
  else if (m_host == host::back_end
           && (e.kind == op::known_zero || e.kind == op::known_one))
    result = { register_fact (e), whole, true };
  else if (!e.args.empty () && e.args.size () <= 2 && e.args[0].is_constant
           && e.args.back ().is_constant && info_of (e.kind))
    result = plain_operation (e);
  if (!result || !lies_within (result->span, whole))
    return std::nullopt;
  for (const auto &[subject, span] : m_known)
    if (equal (subject, e))
      result->span = { std::max (span.least, result->span.least),
                       std::min (span.greatest, result->span.greatest) };
  // Conditions that contradict one another say nothing useful.
  if (result->span.least > result->span.greatest)
    result->span.greatest = result->span.least;
  return result;
}

// "x + 32 u< 64" bounds x, and "x + y u< 64" the sum.
std::optional<std::pair<expr, value_span>>
rtl_text::bound_set_by (const expr &test) const
{
  if (test.kind != op::ult && test.kind != op::ule)
    return std::nullopt;
  const std::optional<plain_value> limit = plain (test.args[1]);
  const expr &side = test.args[0];
  if (!limit || limit->span.least < 0)
    return std::nullopt;
  const mpz_class most = limit->span.greatest - (test.kind == op::ult);
  if (most < 0)
    return std::nullopt;
  std::optional<value_span> inner;
  if (side.kind == op::neg)
    inner = { -most, 0 };
  else if ((side.kind == op::add || side.kind == op::sub)
           && side.args[1].kind == op::literal)
    {
      const mpz_class start
          = signed_value (side.args[1]) * (side.kind == op::add ? -1 : 1);
      inner = { start, start + most };
    }
  if (inner && lies_within (*inner, span_of_type (side.type)))
    return std::pair (side.args[0], *inner);
  return std::pair (side, value_span{ 0, most });
}

void
rtl_text::assume (const expr &test)
{
  if (auto bound = bound_set_by (test))
    m_known.push_back (std::move (*bound));
  if (test.kind < op::slt || test.kind > op::sge)
    return;
  if (const std::optional<plain_value> limit = plain (test.args[1]))
    {
      value_span span = span_of_type (test.args[0].type);
      if (test.kind == op::slt || test.kind == op::sle)
        span.greatest = limit->span.greatest - (test.kind == op::slt);
      else
        span.least = limit->span.least + (test.kind == op::sgt);
      m_known.emplace_back (test.args[0], span);
    }
}

// E as IN_RANGE, if it is an unsigned comparison that stands for two.
std::optional<std::string>
rtl_text::range_test (const expr &e) const
{
  const auto bound = bound_set_by (e);
  if (!bound)
    return std::nullopt;
  const auto &[subject, span] = *bound;
  const bool is_whole = equal (subject, e.args[0]),
             is_fixed = e.args[1].kind == op::literal;
  const auto value = [&] (const expr &x) {
    return x.kind == op::regno ? regno (x.args[0]) : as_signed (x);
  };
  if (is_fixed && !is_whole)
    return call ("IN_RANGE", { value (subject), integer_text (span.least),
                               integer_text (span.greatest) });
  if (e.kind == op::ule && (!is_fixed || e.args[0].kind != op::operand))
    return call ("IN_RANGE", { value (e.args[0]), "0", as_signed (e.args[1]) });
  return std::nullopt;
}

std::string
rtl_text::comparison (const expr &e) const
{
  const std::string symbol = c_symbol (e.kind);
  const bool is_unsigned = info_of (e.kind)->signedness == sign::is_unsigned;
  const std::optional<plain_value> a = plain (e.args[0]), b = plain (e.args[1]);
  const bool are_natural = a && b && a->span.least >= 0 && b->span.least >= 0;
  const bool is_offset
      = (e.args[0].kind == op::add || e.args[0].kind == op::sub)
        && e.args[0].args[1].kind == op::literal;
  if (is_unsigned && (!are_natural || is_offset))
    if (const std::optional<std::string> test = range_test (e))
      return *test;
  if (is_offset && (e.kind == op::ugt || e.kind == op::uge))
    {
      expr opposite = e;
      opposite.kind = e.kind == op::ugt ? op::ule : op::ult;
      if (const std::optional<std::string> test = range_test (opposite))
        return "!" + *test;
    }
  if (are_natural)
    return relation (a->text, symbol, b->text);
  if (!is_unsigned)
    return relation (as_signed (e.args[0]), symbol, as_signed (e.args[1]));
  // Extending the sign keeps the order of unsigned values.
  const auto side = [&] (const expr &arg) {
    if (arg.kind == op::literal && signed_value (arg) >= 0)
      return integer_text (arg.value);
    return arg.kind == op::operand || is_host_wide (arg.type)
               ? bits_of (arg)
               : "(unsigned HOST_WIDE_INT) " + as_signed (arg);
  };
  return relation (side (e.args[0]), symbol, side (e.args[1]));
}

} // namespace peepx
