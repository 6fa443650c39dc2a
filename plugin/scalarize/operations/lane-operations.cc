/* The scalar forms of SSE and NEON instructions that C has no operator for.

   Each gives the instruction's result for every input, where C would leave
   some undefined: a shift past the width, a conversion that does not fit, a
   sum that overflows.  So each tames its operands first and selects the
   special result afterwards:

     psrld x, n      =>      t = x >> MIN (n, 31);
                             r = n > 31 ? 0 : t;

   Intrinsics use one vector type for signed and unsigned lanes alike, so
   the name of an operation says which it means.  */

#include "scalarize/operations/lane-operations.h"

#include "scalarize/operations/elementwise.h"

namespace peepx::scalarize
{

namespace
{

/* The tests for lane_operation::accepts come first.  Each takes the lane
   types of an operand and of the result.  */
bool
same_size (tree operand, tree result)
{
  return bits_of (operand) == bits_of (result);
}

bool
integers (tree operand, tree result)
{
  return INTEGRAL_TYPE_P (operand) && INTEGRAL_TYPE_P (result)
         && same_size (operand, result);
}

bool
short_integers (tree operand, tree result)
{
  return integers (operand, result)
         && 2 * bits_of (operand) <= MAX_FIXED_MODE_SIZE;
}

bool
floats (tree operand, tree result)
{
  return SCALAR_FLOAT_TYPE_P (operand) && types_compatible_p (operand, result);
}

bool
same_kind (tree operand, tree result)
{
  return integers (operand, result) || floats (operand, result);
}

bool
float_to_integer (tree operand, tree result)
{
  return SCALAR_FLOAT_TYPE_P (operand) && INTEGRAL_TYPE_P (result);
}

bool
any_types (tree, tree)
{
  return true;
}

bool
widens (tree operand, tree result)
{
  return INTEGRAL_TYPE_P (operand) && INTEGRAL_TYPE_P (result)
         && bits_of (result) > bits_of (operand);
}

bool
narrows (tree operand, tree result)
{
  return widens (result, operand);
}

template <internal_fn Function>
bool
computable (tree operand, tree result)
{
  return same_kind (operand, result) && has_scalar_form (Function, operand);
}

/* The same bits, read with that sign.  A float stays as it is.  */
template <signop Sign>
tree
with_sign (lane_builder &out, tree value)
{
  if (SCALAR_FLOAT_TYPE_P (TREE_TYPE (value)))
    return value;
  return Sign == SIGNED ? out.as_signed (value) : out.as_unsigned (value);
}

template <signop Sign>
pieces
with_sign (lane_builder &out, pieces values)
{
  for (tree &value : values)
    value = with_sign<Sign> (out, value);
  return values;
}

/* A tree code or an internal function, on operands of the given sign.  */
template <auto Operation, signop Sign = SIGNED>
tree
plain (lane_builder &out, tree type, const pieces &operands)
{
  pieces values = with_sign<Sign> (out, operands);
  return out.bit_cast (
      type, compute_lane (out, Operation, TREE_TYPE (values[0]), values));
}

/* x86 has these for floats too, where they work on the bits.  */
template <tree_code Code>
tree
bitwise (lane_builder &out, tree type, const pieces &operands)
{
  tree a = out.as_unsigned (operands[0]);
  return out.bit_cast (type,
                       out.binary (Code, a, out.as_unsigned (operands[1])));
}

/* The first operand is the one that is complemented, as in x86's andn.  */
tree
not_and (lane_builder &out, tree type, const pieces &operands)
{
  tree a = out.as_unsigned (operands[0]);
  return bitwise<BIT_AND_EXPR> (
      out, type, { out.unary (BIT_NOT_EXPR, TREE_TYPE (a), a), operands[1] });
}

/* Takes the bits of the second operand where the first has ones, and of the
   third elsewhere.  */
tree
bit_select (lane_builder &out, tree type, const pieces &operands)
{
  tree word = unsigned_type (bits_of (type));
  tree taken = bitwise<BIT_AND_EXPR> (out, word, operands);
  return bitwise<BIT_IOR_EXPR> (
      out, type, { taken, not_and (out, word, { operands[0], operands[2] }) });
}

/* The second operand where the third is negative, and the first elsewhere.  */
tree
sign_select (lane_builder &out, tree, const pieces &operands)
{
  tree negative
      = out.compare (LT_EXPR, out.as_signed (operands[2]), HOST_WIDE_INT (0));
  return out.select (negative, operands[1], operands[0]);
}

/* All ones where it holds, in a type that may be a float.  */
template <tree_code Code>
tree
comparison (lane_builder &out, tree type, const pieces &operands)
{
  tree holds = out.compare (Code, operands[0], operands[1]);
  return out.bit_cast (type,
                       out.all_ones_if (holds, unsigned_type (bits_of (type))));
}

/* The first operand if it compares so with the second, else the second, NaNs
   and zeros included.  */
template <tree_code Code>
tree
first_if (lane_builder &out, tree, const pieces &operands)
{
  return out.select (out.compare (Code, operands[0], operands[1]), operands[0],
                     operands[1]);
}

/* The minimum or maximum of IEEE 754-2019: a NaN wins, and -0 is less than
   +0.  It raises no exception for a quiet NaN, so CODE is UNLT_EXPR or
   UNGT_EXPR.  */
template <tree_code Code>
tree
ordered_extreme (lane_builder &out, tree type, const pieces &operands)
{
  tree a = operands[0];
  tree b = operands[1];
  constexpr tree_code merge = Code == UNLT_EXPR ? BIT_IOR_EXPR : BIT_AND_EXPR;
  tree tie = bitwise<merge> (out, type, operands);
  tree better = first_if<Code> (out, type, operands);
  tree ordered = out.select (out.compare (EQ_EXPR, a, b), tie, better);
  /* A sum gives the NaN, but that of two numbers could overflow.  */
  tree is_nan = out.compare (UNORDERED_EXPR, a, b);
  tree first = out.select (is_nan, a, build_zero_cst (TREE_TYPE (a)));
  return out.select (is_nan, out.binary (PLUS_EXPR, first, b), ordered);
}

/* An unsigned result has overflowed if it wrapped past an operand.  A
   signed one has if its sign is not that of A although B pushed it the same
   way; the limit is then the one on the side of A.  */
template <tree_code Code, signop Sign>
tree
saturating (lane_builder &out, tree type, const pieces &operands)
{
  tree a = out.as_unsigned (operands[0]);
  tree b = out.as_unsigned (operands[1]);
  tree word = TREE_TYPE (a);
  tree wrapped = out.binary (Code, a, b);
  if (Sign == UNSIGNED)
    {
      tree overflows = Code == PLUS_EXPR ? out.compare (LT_EXPR, wrapped, a)
                                         : out.compare (LT_EXPR, a, b);
      return out.convert (
          type, out.select (overflows,
                            build_int_cst (word, Code == PLUS_EXPR ? -1 : 0),
                            wrapped));
    }
  tree changed_sign = out.binary (BIT_XOR_EXPR, wrapped, a);
  tree could_overflow
      = out.binary (BIT_XOR_EXPR, Code == PLUS_EXPR ? wrapped : a, b);
  tree overflow
      = out.as_signed (out.binary (BIT_AND_EXPR, changed_sign, could_overflow));
  tree limit = out.binary (
      PLUS_EXPR, out.binary (RSHIFT_EXPR, a, bits_of (word) - 1),
      wide_int_to_tree (word, wi::max_value (bits_of (word), SIGNED)));
  return out.convert (
      type, out.select (out.compare (LT_EXPR, overflow, HOST_WIDE_INT (0)),
                        limit, wrapped));
}

/* Clamps to the range of TYPE, taken with the sign To.  */
template <signop From, signop To>
tree
saturating_narrow (lane_builder &out, tree type, const pieces &operands)
{
  tree value = with_sign<From> (out, operands[0]);
  auto bound = [&] (const wide_int &limit) {
    return wide_int_to_tree (TREE_TYPE (value), widest_int::from (limit, To));
  };
  value = out.binary (MIN_EXPR, value,
                      bound (wi::max_value (bits_of (type), To)));
  return out.convert (
      type,
      out.binary (MAX_EXPR, value, bound (wi::min_value (bits_of (type), To))));
}

/* The larger less the smaller, which always fits in the unsigned type.  */
template <signop Sign>
tree
absolute_difference (lane_builder &out, tree type, const pieces &operands)
{
  tree larger = plain<MAX_EXPR, Sign> (out, type, operands);
  return out.wrapping (MINUS_EXPR, larger,
                       plain<MIN_EXPR, Sign> (out, type, operands));
}

template <tree_code Code, signop Sign>
tree
widening (lane_builder &out, tree type, const pieces &operands)
{
  pieces values = with_sign<Sign> (out, operands);
  tree a = out.convert (type, values[0]);
  return out.wrapping (Code, a, out.convert (type, values[1]));
}

/* Multiplies the first operand by the sign of the second.  */
tree
apply_sign (lane_builder &out, tree type, const pieces &operands)
{
  tree sign = out.as_signed (operands[1]);
  tree zero = build_zero_cst (type);
  tree a = out.convert (type, operands[0]);
  tree negated = out.wrapping (MINUS_EXPR, zero, a);
  tree nonzero
      = out.select (out.compare (LT_EXPR, sign, HOST_WIDE_INT (0)), negated, a);
  return out.select (out.compare (EQ_EXPR, sign, HOST_WIDE_INT (0)), zero,
                     nonzero);
}

/* A shift whose count is unsigned and may be as large as it likes.  */
template <tree_code Code, signop Sign>
tree
shift (lane_builder &out, tree type, const pieces &operands)
{
  tree value = with_sign<Sign> (out, operands[0]);
  tree count = out.as_unsigned (operands[1]);
  HOST_WIDE_INT last = bits_of (type) - 1;
  tree shifted = out.binary (Code, value, out.binary (MIN_EXPR, count, last));
  if (Sign == UNSIGNED)
    shifted = out.select (out.compare (GT_EXPR, count, last),
                          build_zero_cst (TREE_TYPE (value)), shifted);
  return out.convert (type, shifted);
}

template <signop Sign>
tree
convert (lane_builder &out, tree type, const pieces &operands)
{
  return out.convert (type, with_sign<Sign> (out, operands[0]));
}

/* The float of TYPE that is 2 to the EXPONENT.  */
tree
power_of_two (tree type, unsigned exponent)
{
  REAL_VALUE_TYPE value;
  real_2expN (&value, exponent, TYPE_MODE (type));
  return build_real (type, value);
}

/* Truncates to a signed integer, giving the most negative one for all that
   do not fit, as x86 does.  A NaN fails the test and so does not fit.  The
   most negative integer itself fails it too, and gets the right answer all
   the same.  */
tree
truncate_or_minimum (lane_builder &out, tree type, const pieces &operands)
{
  tree real = TREE_TYPE (operands[0]);
  tree integer = signed_type (bits_of (type));
  tree size = out.unary (ABS_EXPR, real, operands[0]);
  tree fits
      = out.compare (LT_EXPR, size, power_of_two (real, bits_of (type) - 1));
  tree truncated = out.convert (
      integer, out.select (fits, operands[0], build_zero_cst (real)));
  return out.convert (type,
                      out.select (fits, truncated, TYPE_MIN_VALUE (integer)));
}

/* Truncates to the nearest signed integer that exists, and a NaN to zero.  */
tree
saturating_truncate (lane_builder &out, tree type, const pieces &operands)
{
  tree a = operands[0];
  tree integer = signed_type (bits_of (type));
  tree low = truncate_or_minimum (out, integer, operands);
  tree too_large = out.compare (
      GE_EXPR, a, power_of_two (TREE_TYPE (a), bits_of (type) - 1));
  tree clamped = out.select (too_large, TYPE_MAX_VALUE (integer), low);
  return out.convert (type, out.select (out.compare (UNORDERED_EXPR, a, a),
                                        build_zero_cst (integer), clamped));
}

/* To add an operation, add a line here, and its name to the manual.  */
const lane_operation operations[] = {
  { "add", 2, same_kind, plain<PLUS_EXPR> },
  { "subtract", 2, same_kind, plain<MINUS_EXPR> },
  { "multiply", 2, same_kind, plain<MULT_EXPR> },
  { "divide", 2, floats, plain<RDIV_EXPR> },
  { "negate", 1, same_kind, plain<NEGATE_EXPR> },
  { "absolute-value", 1, same_kind, plain<ABS_EXPR> },
  { "apply-sign", 2, integers, apply_sign },
  { "square-root", 1, computable<IFN_SQRT>, plain<IFN_SQRT> },
  { "fused-multiply-add", 3, computable<IFN_FMA>, plain<IFN_FMA> },
  { "fused-negate-multiply-add", 3, computable<IFN_FNMA>, plain<IFN_FNMA> },
  { "count-ones", 1, computable<IFN_POPCOUNT>, plain<IFN_POPCOUNT> },
  { "count-leading-zeros", 1, computable<IFN_CLZ>, plain<IFN_CLZ> },

  { "bit-and", 2, same_size, bitwise<BIT_AND_EXPR> },
  { "bit-or", 2, same_size, bitwise<BIT_IOR_EXPR> },
  { "bit-xor", 2, same_size, bitwise<BIT_XOR_EXPR> },
  { "bit-not-and", 2, same_size, not_and },
  { "bit-select", 3, same_size, bit_select },
  { "sign-select", 3, same_kind, sign_select },
  { "shift-left", 2, integers, shift<LSHIFT_EXPR, UNSIGNED> },
  { "signed-shift-right", 2, integers, shift<RSHIFT_EXPR, SIGNED> },
  { "unsigned-shift-right", 2, integers, shift<RSHIFT_EXPR, UNSIGNED> },

  { "is-equal", 2, same_size, comparison<EQ_EXPR> },
  { "is-not-equal", 2, same_size, comparison<NE_EXPR> },
  { "is-less", 2, same_size, comparison<LT_EXPR> },
  { "is-less-or-equal", 2, same_size, comparison<LE_EXPR> },
  { "is-greater", 2, same_size, comparison<GT_EXPR> },
  { "is-greater-or-equal", 2, same_size, comparison<GE_EXPR> },
  { "is-not-less", 2, floats, comparison<UNGE_EXPR> },
  { "is-not-less-or-equal", 2, floats, comparison<UNGT_EXPR> },
  { "is-not-greater", 2, floats, comparison<UNLE_EXPR> },
  { "is-not-greater-or-equal", 2, floats, comparison<UNLT_EXPR> },
  { "is-ordered", 2, floats, comparison<ORDERED_EXPR> },
  { "is-unordered", 2, floats, comparison<UNORDERED_EXPR> },

  { "first-if-less", 2, floats, first_if<LT_EXPR> },
  { "first-if-greater", 2, floats, first_if<GT_EXPR> },
  { "float-minimum", 2, floats, ordered_extreme<UNLT_EXPR> },
  { "float-maximum", 2, floats, ordered_extreme<UNGT_EXPR> },
  { "signed-minimum", 2, integers, plain<MIN_EXPR, SIGNED> },
  { "signed-maximum", 2, integers, plain<MAX_EXPR, SIGNED> },
  { "unsigned-minimum", 2, integers, plain<MIN_EXPR, UNSIGNED> },
  { "unsigned-maximum", 2, integers, plain<MAX_EXPR, UNSIGNED> },

  { "signed-saturating-add", 2, integers, saturating<PLUS_EXPR, SIGNED> },
  { "signed-saturating-subtract", 2, integers, saturating<MINUS_EXPR, SIGNED> },
  { "unsigned-saturating-add", 2, integers, saturating<PLUS_EXPR, UNSIGNED> },
  { "unsigned-saturating-subtract", 2, integers,
    saturating<MINUS_EXPR, UNSIGNED> },
  { "signed-average-down", 2, integers, plain<IFN_AVG_FLOOR, SIGNED> },
  { "signed-average-up", 2, integers, plain<IFN_AVG_CEIL, SIGNED> },
  { "unsigned-average-down", 2, integers, plain<IFN_AVG_FLOOR, UNSIGNED> },
  { "unsigned-average-up", 2, integers, plain<IFN_AVG_CEIL, UNSIGNED> },
  { "signed-absolute-difference", 2, integers, absolute_difference<SIGNED> },
  { "unsigned-absolute-difference", 2, integers,
    absolute_difference<UNSIGNED> },
  { "signed-multiply-high", 2, short_integers, plain<IFN_MULH, SIGNED> },
  { "unsigned-multiply-high", 2, short_integers, plain<IFN_MULH, UNSIGNED> },
  { "rounding-fraction-multiply", 2, short_integers,
    plain<IFN_MULHRS, SIGNED> },

  { "signed-widening-add", 2, widens, widening<PLUS_EXPR, SIGNED> },
  { "signed-widening-subtract", 2, widens, widening<MINUS_EXPR, SIGNED> },
  { "signed-widening-multiply", 2, widens, widening<MULT_EXPR, SIGNED> },
  { "unsigned-widening-add", 2, widens, widening<PLUS_EXPR, UNSIGNED> },
  { "unsigned-widening-subtract", 2, widens, widening<MINUS_EXPR, UNSIGNED> },
  { "unsigned-widening-multiply", 2, widens, widening<MULT_EXPR, UNSIGNED> },
  { "signed-convert", 1, any_types, convert<SIGNED> },
  { "unsigned-convert", 1, any_types, convert<UNSIGNED> },
  { "signed-saturating-narrow", 1, narrows, saturating_narrow<SIGNED, SIGNED> },
  { "unsigned-saturating-narrow", 1, narrows,
    saturating_narrow<UNSIGNED, UNSIGNED> },
  { "signed-to-unsigned-narrow", 1, narrows,
    saturating_narrow<SIGNED, UNSIGNED> },
  { "truncate-or-minimum", 1, float_to_integer, truncate_or_minimum },
  { "saturating-truncate", 1, float_to_integer, saturating_truncate },
};

} // namespace

const lane_operation *
find_lane_operation (std::string_view name)
{
  for (const lane_operation &entry : operations)
    if (name == entry.name)
      return &entry;
  return nullptr;
}

} // namespace peepx::scalarize
