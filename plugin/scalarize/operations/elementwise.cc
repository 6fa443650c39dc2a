#include "scalarize/operations/elementwise.h"

namespace peepx::scalarize
{

namespace
{

/* Codes that mean on each lane of a vector just what they mean on a scalar.  */
bool
is_elementwise_code (tree_code code)
{
  switch (code)
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case MULT_HIGHPART_EXPR:
    case TRUNC_DIV_EXPR:
    case CEIL_DIV_EXPR:
    case FLOOR_DIV_EXPR:
    case ROUND_DIV_EXPR:
    case EXACT_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case CEIL_MOD_EXPR:
    case FLOOR_MOD_EXPR:
    case ROUND_MOD_EXPR:
    case RDIV_EXPR:
    case NEGATE_EXPR:
    case ABS_EXPR:
    case ABSU_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
    case VEC_COND_EXPR:
    case COND_EXPR:
    case NOP_EXPR:
    case CONVERT_EXPR:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
    case PAREN_EXPR:
    case VEC_DUPLICATE_EXPR:
      return true;
    default:
      return TREE_CODE_CLASS (code) == tcc_comparison;
    }
}

/* Whether -ftrapv checks CODE.  */
bool
may_overflow (tree_code code)
{
  return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR
         || code == NEGATE_EXPR || code == ABS_EXPR;
}

/* Whether TYPE is that of a lane of a mask.  */
bool
is_boolean (tree type)
{
  return TREE_CODE (type) == BOOLEAN_TYPE && TYPE_PRECISION (type) == 1;
}

/* The library function that does to a TYPE what FUNCTION does, if there is
   one.  */
tree
library_function (internal_fn function, tree type)
{
  if (!SCALAR_FLOAT_TYPE_P (type))
    return NULL_TREE;
  tree found = mathfn_built_in (type, as_combined_fn (function));
  if (found || (type != float_type_node && type != double_type_node))
    return found;
  /* The optimizers may not bring these in, but here the program asked for
     them.  */
  bool single = type == float_type_node;
  switch (function)
    {
    case IFN_FMA:
      return builtin_decl_explicit (single ? BUILT_IN_FMAF : BUILT_IN_FMA);
    case IFN_ROUNDEVEN:
      return builtin_decl_explicit (single ? BUILT_IN_ROUNDEVENF
                                           : BUILT_IN_ROUNDEVEN);
    default:
      return NULL_TREE;
    }
}

/* Whether the target has an instruction for FUNCTION on the scalar TYPE.  */
bool
is_direct (internal_fn function, tree type)
{
  return direct_internal_fn_p (function)
         && direct_internal_fn (function).vectorizable
         && direct_internal_fn_supported_p (function, tree_pair (type, type),
                                            OPTIMIZE_FOR_BOTH);
}

/* An instruction if there is one, and otherwise a call of the library.  */
tree
apply (lane_builder &out, internal_fn function, tree type,
       const pieces &operands)
{
  if (is_direct (function, type))
    return out.call (function, type, operands);
  return out.call_function (library_function (function, type), type, operands);
}

/* The number of leading zeros, trailing zeros or ones in the first of
   OPERANDS, as FUNCTION counts them in a vector.  */
tree
count_bits (lane_builder &out, internal_fn function, const pieces &operands)
{
  tree a = operands[0];
  unsigned bits = bits_of (TREE_TYPE (a));
  bool is_long = bits > TYPE_PRECISION (unsigned_type_node);
  tree value = out.convert (is_long ? long_long_unsigned_type_node
                                    : unsigned_type_node,
                            out.as_unsigned (a));
  auto count = [&] (built_in_function narrow, built_in_function wide,
                    tree argument) {
    return out.call_function (builtin_decl_explicit (is_long ? wide : narrow),
                              integer_type_node, { argument });
  };
  if (function == IFN_POPCOUNT)
    return count (BUILT_IN_POPCOUNT, BUILT_IN_POPCOUNTLL, value);

  /* The builtins are undefined for zero, where vector instructions give the
     width, unless a second operand says otherwise.  */
  tree for_zero = operands.size () > 1
                      ? out.convert (integer_type_node, operands[1])
                      : build_int_cst (integer_type_node, bits);
  tree is_zero = out.compare (EQ_EXPR, value, HOST_WIDE_INT (0));
  tree nonzero = out.select (is_zero, build_one_cst (TREE_TYPE (value)), value);
  tree found = function == IFN_CTZ
                   ? count (BUILT_IN_CTZ, BUILT_IN_CTZLL, nonzero)
                   : out.binary (MINUS_EXPR,
                                 count (BUILT_IN_CLZ, BUILT_IN_CLZLL, nonzero),
                                 bits_of (TREE_TYPE (value)) - bits);
  return out.select (is_zero, for_zero, found);
}

/* (A + B) / 2 without overflow, rounded up or down.  The sum is twice the
   bits that they share plus those in which they differ, so

     floor = (a & b) + ((a ^ b) >> 1)
     ceil  = (a | b) - ((a ^ b) >> 1)  */
tree
average (lane_builder &out, tree a, tree b, bool round_up)
{
  tree half_difference
      = out.binary (RSHIFT_EXPR, out.binary (BIT_XOR_EXPR, a, b), 1);
  tree common = out.binary (round_up ? BIT_IOR_EXPR : BIT_AND_EXPR, a, b);
  return out.wrapping (round_up ? MINUS_EXPR : PLUS_EXPR, common,
                       half_difference);
}

/* The double-width product of A and B, shifted right by SHIFT bits after adding
   BIAS.  */
tree
scaled_product (lane_builder &out, tree a, tree b, unsigned shift,
                HOST_WIDE_INT bias)
{
  tree left = widened (out, a);
  tree product = out.binary (MULT_EXPR, left, widened (out, b));
  return out.convert (
      TREE_TYPE (a),
      out.binary (RSHIFT_EXPR, out.binary (PLUS_EXPR, product, bias), shift));
}

/* Whether GCC has an integer twice as wide as TYPE.  */
bool
can_widen (tree type)
{
  return 2 * bits_of (type) <= MAX_FIXED_MODE_SIZE;
}

/* A conditional function: operand 0 says whether to compute, and the last
   is the value if not.

     r = .COND_DIV (m, a, b, e);    =>    t = (m ? a : 1) / (m ? b : 1);
                                          r = m ? t : e;  */
tree
compute_conditionally (lane_builder &out, internal_fn function, tree type,
                       const pieces &operands)
{
  pieces inner (operands.begin () + 1, operands.end () - 1);
  /* A lane that is switched off must not trap.  */
  for (tree &operand : inner)
    operand = out.select (operands[0], operand,
                          build_one_cst (TREE_TYPE (operand)));
  tree_code code = conditional_internal_fn_code (function);
  tree computed
      = code != ERROR_MARK
            ? compute_lane (out, code, type, inner)
            : compute_lane (out, get_unconditional_internal_fn (function), type,
                            inner);
  return out.select (operands[0], computed, operands.back ());
}

/* Whether FUNCTION is like .COND_ADD, with an operation that has a scalar
   form.  */
bool
is_conditional (internal_fn function, tree type)
{
  internal_fn unconditional = get_unconditional_internal_fn (function);
  return conditional_internal_fn_code (function) != ERROR_MARK
         || (unconditional != IFN_LAST
             && has_scalar_form (unconditional, type));
}

/* Arithmetic on the lanes of masks, which count as 0 and -1.  */
tree
compute_on_mask_values (lane_builder &out, tree_code code, tree type,
                        pieces operands)
{
  tree number = is_boolean (type) || SCALAR_FLOAT_TYPE_P (type)
                    ? integer_type_node
                    : signed_type (bits_of (type));
  for (tree &operand : operands)
    if (is_boolean (TREE_TYPE (operand)))
      operand = out.all_ones_if (operand, number);
  if (!is_boolean (type) || TREE_CODE_CLASS (code) == tcc_comparison)
    return compute_lane (out, code, type, operands);
  return out.compare (
      NE_EXPR, compute_lane (out, code, TREE_TYPE (operands[0]), operands),
      HOST_WIDE_INT (0));
}

} // namespace

tree
widened (lane_builder &out, tree a)
{
  tree type = TREE_TYPE (a);
  return out.convert (
      build_nonstandard_integer_type (2 * bits_of (type), TYPE_UNSIGNED (type)),
      a);
}

bool
has_scalar_form (internal_fn function, tree type)
{
  switch (function)
    {
    case IFN_VEC_CONVERT:
    case IFN_AVG_FLOOR:
    case IFN_AVG_CEIL:
    case IFN_DIV_POW2:
      return true;
    case IFN_MULH:
    case IFN_MULHS:
    case IFN_MULHRS:
      return can_widen (type);
    case IFN_POPCOUNT:
    case IFN_CLZ:
    case IFN_CTZ:
      return INTEGRAL_TYPE_P (type)
             && bits_of (type) <= bits_of (long_long_unsigned_type_node);
    case IFN_FMS:
    case IFN_FNMA:
    case IFN_FNMS:
      return has_scalar_form (IFN_FMA, type);
    case IFN_XORSIGN:
    case IFN_SIGNBIT:
      return true;
    default:
      return is_conditional (function, type) || is_direct (function, type)
             || library_function (function, type);
    }
}

bool
is_elementwise (const operation &op)
{
  if (!is_vector (op.result))
    return false;
  layout shape = layout_of_value (op.result);
  for (tree operand : op.operands)
    if (is_vector (operand)
            ? layout_of_value (operand).lane_count != shape.lane_count
            : COMPARISON_CLASS_P (operand)
                  && is_vector (TREE_OPERAND (operand, 0)))
      return false;
  if (op.function () == IFN_LAST)
    return is_elementwise_code (op.code ());
  /* A conditional function that ends in scalars stops at a length too.  */
  if (is_conditional (op.function (), shape.lane)
      && !is_vector (op.operands.back ()))
    return false;
  return has_scalar_form (op.function (), shape.lane);
}

tree
compute_lane (lane_builder &out, tree_code code, tree type, pieces operands)
{
  tree a = operands[0];
  switch (code)
    {
    case COND_EXPR:
    case VEC_COND_EXPR:
      return out.select (a, operands[1], operands[2]);
    case VEC_DUPLICATE_EXPR:
      return is_boolean (type) ? out.compare (NE_EXPR, a, HOST_WIDE_INT (0))
                               : out.convert (type, a);
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
      return out.binary (code, a, operands[1]);
    case BIT_NOT_EXPR:
    case PAREN_EXPR:
      return out.unary (code, type, a);
    default:
      break;
    }

  if (is_boolean (TREE_TYPE (a))
      || (is_boolean (type) && TREE_CODE_CLASS (code) != tcc_comparison))
    return compute_on_mask_values (out, code, type, operands);
  /* Overflow in a lane whose value is never used is normal in vector code,
     so signed arithmetic must not promise the scalar optimizers that there
     is none.  */
  bool integral = INTEGRAL_TYPE_P (type);
  switch (code)
    {
    case NOP_EXPR:
    case CONVERT_EXPR:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
      return out.convert (type, a);
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
      return out.wrapping (code, a, operands[1]);
    case NEGATE_EXPR:
      return integral ? out.wrapping (MINUS_EXPR, build_zero_cst (type), a)
                      : out.unary (code, type, a);
    case ABS_EXPR:
      /* The most negative number has no absolute value, but ABSU_EXPR is
         defined for it.  */
      if (integral && !TYPE_OVERFLOW_WRAPS (type))
        return out.convert (type,
                            out.unary (ABSU_EXPR, unsigned_type_for (type), a));
      [[fallthrough]];
    case ABSU_EXPR:
      return out.unary (code, type, a);
    case MULT_HIGHPART_EXPR:
      return can_widen (type)
                 ? scaled_product (out, a, operands[1], bits_of (type), 0)
                 : out.binary (code, a, operands[1]);
    default:
      return TREE_CODE_CLASS (code) == tcc_comparison
                 ? out.compare (code, a, operands[1])
                 : out.binary (code, a, operands[1]);
    }
}

tree
compute_lane (lane_builder &out, internal_fn function, tree type,
              const pieces &operands)
{
  tree a = operands[0];
  unsigned bits = bits_of (type);
  auto negated
      = [&] (tree value) { return out.unary (NEGATE_EXPR, type, value); };
  auto sign_of = [&] (tree value) {
    tree word = out.as_unsigned (value);
    unsigned width = bits_of (TREE_TYPE (word));
    return out.binary (
        BIT_AND_EXPR, word,
        wide_int_to_tree (TREE_TYPE (word), wi::min_value (width, SIGNED)));
  };
  switch (function)
    {
    case IFN_VEC_CONVERT:
      return compute_lane (out, NOP_EXPR, type, operands);
    case IFN_AVG_FLOOR:
    case IFN_AVG_CEIL:
      return average (out, a, operands[1], function == IFN_AVG_CEIL);
    case IFN_DIV_POW2:
      return out.binary (
          TRUNC_DIV_EXPR, a,
          out.binary (LSHIFT_EXPR, build_one_cst (type), operands[1]));
    case IFN_MULH:
      return scaled_product (out, a, operands[1], bits, 0);
    case IFN_MULHS:
      return scaled_product (out, a, operands[1], bits - 1, 0);
    case IFN_MULHRS:
      return scaled_product (out, a, operands[1], bits - 1,
                             HOST_WIDE_INT_1 << (bits - 2));
    case IFN_POPCOUNT:
    case IFN_CLZ:
    case IFN_CTZ:
      return out.convert (type, count_bits (out, function, operands));
    case IFN_FMS:
    case IFN_FNMA:
    case IFN_FNMS:
      {
        tree factor = function == IFN_FMS ? a : negated (a);
        return apply (
            out, IFN_FMA, type,
            { factor, operands[1],
              function == IFN_FNMA ? operands[2] : negated (operands[2]) });
      }
    case IFN_SIGNBIT:
      return out.convert (
          type, out.compare (NE_EXPR, sign_of (a), HOST_WIDE_INT (0)));
    case IFN_XORSIGN:
      {
        tree sign = sign_of (operands[1]);
        return out.bit_cast (
            type, out.binary (BIT_XOR_EXPR, out.as_unsigned (a), sign));
      }
    default:
      return is_conditional (function, type)
                 ? compute_conditionally (out, function, type, operands)
                 : apply (out, function, type, operands);
    }
}

tree
compute_lane (lane_builder &out, const operation &op, tree type,
              const pieces &operands)
{
  /* -ftrapv applies to the program's own operators, and not to intrinsics.  */
  if (INTEGRAL_TYPE_P (type) && may_overflow (op.code ())
      && TYPE_OVERFLOW_TRAPS (type) && !is_boolean (TREE_TYPE (operands[0])))
    return out.verbatim (op.code (), type, operands);
  return op.function () != IFN_LAST
             ? compute_lane (out, op.function (), type, operands)
             : compute_lane (out, op.code (), type, operands);
}

} // namespace peepx::scalarize
