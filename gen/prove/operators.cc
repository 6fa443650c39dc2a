#include "prove/operators.h"

#include <map>

namespace peepx::prove
{

namespace
{

using operand_list = const std::vector<term> &;

term
number (const term &like, int value)
{
  return like.ctx ().bv_val (value, width_of (like));
}

term
bit (const term &value, unsigned position)
{
  return value.extract (position, position) == 1;
}

term
is_negative (const term &value)
{
  return bit (value, width_of (value) - 1);
}

term
signed_max (z3::context &z3, unsigned width)
{
  return z3::lshr (z3.bv_val (-1, width), 1);
}

operation
total (const term &value)
{
  z3::context &z3 = value.ctx ();
  return { value, z3.bool_val (true), z3.bool_val (false),
           z3.bool_val (false) };
}

operation
partial (const term &value, const term &in_domain)
{
  operation result = total (value);
  result.in_domain = in_domain;
  return result;
}

bool
is_wider (const term &value, unsigned width)
{
  return width_of (value) > width;
}

term
fits (const term &exact, unsigned width, bool is_signed)
{
  return resize (resize (exact, width, is_signed), width_of (exact), is_signed)
         == exact;
}

// APPLY on the operands, with overflow judged by repeating it in EXTRA more
// bits.
template <typename function>
operation
wrapping (const term &a, const term &b, unsigned extra, function apply)
{
  operation result = total (apply (a, b));
  result.signed_overflow = !fits (
      apply (z3::sext (a, extra), z3::sext (b, extra)), width_of (a), true);
  result.unsigned_overflow = !fits (
      apply (z3::zext (a, extra), z3::zext (b, extra)), width_of (a), false);
  return result;
}

operation
subtract (const term &a, const term &b)
{
  return wrapping (a, b, 1, std::minus<> ());
}

operation
absolute (const term &a)
{
  operation result = total (z3::ite (is_negative (a), -a, a));
  result.signed_overflow = is_negative (result.value);
  return result;
}

// EXACT, a signed number, clamped to the signed or unsigned range of WIDTH
// bits.
operation
saturate (const term &exact, unsigned width, bool is_signed)
{
  z3::context &z3 = exact.ctx ();
  term highest = is_signed ? signed_max (z3, width) : z3.bv_val (-1, width);
  return total (z3::ite (fits (exact, width, is_signed),
                         resize (exact, width, false),
                         z3::ite (is_negative (exact), ~highest, highest)));
}

template <typename function>
operation
saturating (const term &a, const term &b, bool is_signed, function apply)
{
  unsigned wide = 2 * width_of (a) + 1;
  return saturate (
      apply (resize (a, wide, is_signed), resize (b, wide, is_signed)),
      width_of (a), is_signed);
}

// A count has a mode of its own, narrower or wider than what it shifts.
term
count_is_below (const term &count, unsigned limit)
{
  unsigned width = std::max (width_of (count), 32u);
  return z3::ult (resize (count, width, false),
                  count.ctx ().bv_val (limit, width));
}

template <typename function>
operation
shift (operand_list in, function apply)
{
  unsigned width = width_of (in[0]);
  return partial (apply (in[0], resize (in[1], width, false)),
                  count_is_below (in[1], width));
}

operation
shift_left (operand_list in)
{
  operation result = shift (in, [] (term a, term n) { return z3::shl (a, n); });
  term count = resize (in[1], width_of (in[0]), false);
  result.signed_overflow = z3::ashr (result.value, count) != in[0];
  result.unsigned_overflow = z3::lshr (result.value, count) != in[0];
  return result;
}

operation
saturating_shift (operand_list in, bool is_signed)
{
  unsigned width = width_of (in[0]), wide = 2 * width + 1;
  term exact
      = z3::shl (resize (in[0], wide, is_signed), resize (in[1], wide, false));
  return partial (saturate (exact, width, is_signed).value,
                  count_is_below (in[1], width));
}

term
rotate_left (const term &a, const term &n)
{
  return z3::shl (a, n) | z3::lshr (a, int (width_of (a)) - n);
}

term
rotate_right (const term &a, const term &n)
{
  return z3::lshr (a, n) | z3::shl (a, int (width_of (a)) - n);
}

term
high_product (const term &a, const term &b, bool is_signed)
{
  unsigned width = width_of (a);
  return (resize (a, 2 * width, is_signed) * resize (b, 2 * width, is_signed))
      .extract (2 * width - 1, width);
}

// How many bits of A are zero before the first one, counting from the top or
// from the bottom.
term
count_zeros (const term &a, bool from_top, unsigned width)
{
  unsigned bits = width_of (a);
  term count = a.ctx ().bv_val (bits, width);
  for (unsigned n = bits; n-- > 0;)
    count = z3::ite (bit (a, from_top ? bits - 1 - n : n),
                     a.ctx ().bv_val (n, width), count);
  return count;
}

term
count_ones (const term &a, unsigned width)
{
  unsigned bits = width_of (a);
  if (bits == 1)
    return resize (a, width, false);
  return count_ones (a.extract (bits - 1, bits / 2), width)
         + count_ones (a.extract (bits / 2 - 1, 0), width);
}

term
parity (const term &a, unsigned width)
{
  term odd = a.extract (0, 0);
  for (unsigned n = 1; n < width_of (a); ++n)
    odd = odd ^ a.extract (n, n);
  return resize (odd, width, false);
}

// The field of IN[1] bits at position IN[2] of IN[0], counting from the lowest
// bit.
operation
extract_field (operand_list in, unsigned width, bool is_signed)
{
  unsigned bits = width_of (in[0]), wide = std::max (bits, width);
  term size = resize (in[1], wide, false),
       position = resize (in[2], wide, false);
  term on_top
      = z3::shl (resize (in[0], wide, false), int (wide) - size - position);
  term field = is_signed ? z3::ashr (on_top, int (wide) - size)
                         : z3::lshr (on_top, int (wide) - size);
  return partial (
      resize (field, width, is_signed),
      size != 0 && count_is_below (in[1], bits + 1)
          && count_is_below (in[2], bits)
          && count_is_below (z3::zext (size, 1) + z3::zext (position, 1),
                             bits + 1));
}

enum class rounding
{
  toward_zero,
  down,
  up,
  nearest,
  exact
};

struct division
{
  rounding mode;
  bool is_signed;
  bool wants_remainder;
};

// Reads a name such as "udiv" or "floor_mod".
std::optional<division>
division_named (std::string_view code)
{
  static const std::map<std::string_view, rounding> prefixes
      = { { "", rounding::toward_zero },
          { "floor_", rounding::down },
          { "ceil_", rounding::up },
          { "round_", rounding::nearest },
          { "exact_", rounding::exact } };
  bool is_signed = code.substr (0, 1) != "u";
  code.remove_prefix (is_signed ? 0 : 1);
  if (code.size () < 3)
    return std::nullopt;
  auto prefix = prefixes.find (code.substr (0, code.size () - 3));
  std::string_view part = code.substr (code.size () - 3);
  if (prefix == prefixes.end () || (part != "div" && part != "mod"))
    return std::nullopt;
  return division{ prefix->second, is_signed, part == "mod" };
}

operation
divide (const division &kind, const term &a, const term &b)
{
  z3::context &z3 = a.ctx ();
  term quotient = kind.is_signed ? a / b : z3::udiv (a, b);
  term remainder = kind.is_signed ? z3::srem (a, b) : z3::urem (a, b);
  term negative = kind.is_signed ? is_negative (a) != is_negative (b)
                                 : z3.bool_val (false);
  auto magnitude
      = [&] (const term &x) { return kind.is_signed ? absolute (x).value : x; };

  std::optional<term> away_from_zero;
  if (kind.mode == rounding::down)
    away_from_zero = remainder != 0 && negative;
  else if (kind.mode == rounding::up)
    away_from_zero = remainder != 0 && !negative;
  else if (kind.mode == rounding::nearest)
    away_from_zero = z3::uge (magnitude (remainder),
                              magnitude (b) - magnitude (remainder));
  if (away_from_zero)
    {
      quotient
          = z3::ite (*away_from_zero,
                     z3::ite (negative, quotient + -1, quotient + 1), quotient);
      remainder = z3::ite (*away_from_zero,
                           z3::ite (negative, remainder + b, remainder - b),
                           remainder);
    }

  // The most negative number divided by -1 traps on some targets, even with
  // -fwrapv.
  term in_domain = b != 0;
  if (kind.is_signed)
    in_domain = in_domain && !(a == ~signed_max (z3, width_of (a)) && b == -1);
  if (kind.mode == rounding::exact)
    in_domain = in_domain && remainder == 0;
  return partial (kind.wants_remainder ? remainder : quotient, in_domain);
}

std::optional<operation>
apply_unary (std::string_view code, unsigned width, const term &a)
{
  if (code == "sign_extend" || code == "zero_extend" || code == "truncate")
    return total (resize (a, width, code == "sign_extend"));
  if (code == "ss_truncate" && is_wider (a, width))
    return saturate (a, width, true);
  if (code == "us_truncate" && is_wider (a, width))
    return saturate (z3::zext (a, 1), width, false);
  if (code == "clz" || code == "ctz")
    return partial (count_zeros (a, code == "clz", width), a != 0);
  if (code == "clrsb")
    return total (count_zeros (z3::ite (is_negative (a), ~a, a), true, width)
                  - 1);
  if (code == "ffs")
    return total (z3::ite (a == 0, a.ctx ().bv_val (0, width),
                           count_zeros (a, false, width) + 1));
  if (code == "popcount")
    return total (count_ones (a, width));
  if (code == "parity")
    return total (parity (a, width));

  if (width_of (a) != width)
    return std::nullopt;
  if (code == "not")
    return total (~a);
  if (code == "neg")
    {
      operation result = subtract (number (a, 0), a);
      result.value = -a;
      return result;
    }
  if (code == "abs")
    return absolute (a);
  if (code == "absu")
    return total (absolute (a).value);
  if (code == "ss_neg" || code == "us_neg")
    return saturating (number (a, 0), a, code == "ss_neg", std::minus<> ());
  if (code == "ss_abs")
    return saturate (absolute (z3::sext (a, 1)).value, width, true);
  if (code == "bswap" && width % 8 == 0)
    return total (swap_bytes (a));
  return std::nullopt;
}

std::optional<operation>
apply_shift (std::string_view code, operand_list in)
{
  if (code == "ashift")
    return shift_left (in);
  if (code == "lshiftrt")
    return shift (in, [] (term a, term n) { return z3::lshr (a, n); });
  if (code == "ashiftrt")
    return shift (in, [] (term a, term n) { return z3::ashr (a, n); });
  if (code == "rotate")
    return shift (in, rotate_left);
  if (code == "rotatert")
    return shift (in, rotate_right);
  if (code == "ss_ashift" || code == "us_ashift")
    return saturating_shift (in, code == "ss_ashift");
  return std::nullopt;
}

std::optional<operation>
apply_saturating (std::string_view code, bool is_signed, const term &a,
                  const term &b)
{
  if (code == "plus")
    return saturating (a, b, is_signed, std::plus<> ());
  if (code == "minus")
    return saturating (a, b, is_signed, std::minus<> ());
  if (code == "mult")
    return saturating (a, b, is_signed, std::multiplies<> ());
  if (code == "div")
    return partial (saturating (a, b, is_signed, std::divides<> ()).value,
                    b != 0);
  return std::nullopt;
}

// A, B and the result all have one width.
std::optional<operation>
apply_binary (std::string_view code, const term &a, const term &b)
{
  if (code == "plus")
    return wrapping (a, b, 1, std::plus<> ());
  if (code == "minus")
    return subtract (a, b);
  if (code == "mult")
    return wrapping (a, b, width_of (a), std::multiplies<> ());
  if (code == "and")
    return total (a & b);
  if (code == "ior")
    return total (a | b);
  if (code == "xor")
    return total (a ^ b);
  if (code == "smin")
    return total (z3::ite (a < b, a, b));
  if (code == "smax")
    return total (z3::ite (a < b, b, a));
  if (code == "umin")
    return total (z3::ite (z3::ult (a, b), a, b));
  if (code == "umax")
    return total (z3::ite (z3::ult (a, b), b, a));
  if (code == "smul_highpart" || code == "umul_highpart")
    return total (high_product (a, b, code == "smul_highpart"));
  if (code.substr (0, 3) == "ss_" || code.substr (0, 3) == "us_")
    return apply_saturating (code.substr (3), code[0] == 's', a, b);
  if (auto kind = division_named (code))
    return divide (*kind, a, b);
  return std::nullopt;
}

} // namespace

std::optional<term>
compare (std::string_view code, const term &a, const term &b)
{
  if (width_of (a) != width_of (b))
    return std::nullopt;
  if (code == "eq")
    return a == b;
  if (code == "ne")
    return a != b;
  if (code == "lt")
    return a < b;
  if (code == "le")
    return a <= b;
  if (code == "gt")
    return a > b;
  if (code == "ge")
    return a >= b;
  if (code == "ltu")
    return z3::ult (a, b);
  if (code == "leu")
    return z3::ule (a, b);
  if (code == "gtu")
    return z3::ugt (a, b);
  if (code == "geu")
    return z3::uge (a, b);
  return std::nullopt;
}

std::optional<operation>
apply_operator (std::string_view code, unsigned width, operand_list in)
{
  if (in.size () == 1)
    return apply_unary (code, width, in[0]);
  if (in.size () == 2)
    {
      if (auto truth = compare (code, in[0], in[1]))
        return total (from_truth (*truth, width));
      if (width_of (in[0]) != width)
        return std::nullopt;
      if (auto result = apply_shift (code, in))
        return result;
      if (width_of (in[1]) == width)
        return apply_binary (code, in[0], in[1]);
    }
  if (in.size () == 3)
    {
      if (code == "zero_extract" || code == "sign_extract")
        return extract_field (in, width, code == "sign_extract");
      if (code == "if_then_else" && width_of (in[1]) == width
          && width_of (in[2]) == width)
        return total (z3::ite (in[0] != 0, in[1], in[2]));
    }
  return std::nullopt;
}

} // namespace peepx::prove
