#include "scalarize/finish/masking.h"

#include "scalarize/model/definitions.h"

namespace peepx::scalarize
{

/* The result has the type of A.  */
tree
masking::apply (tree_code code, tree a, tree b)
{
  if (CONSTANT_CLASS_P (a) && b && CONSTANT_CLASS_P (b))
    return int_const_binop (code, a, b);
  return m_out.verbatim (code, TREE_TYPE (a), a, b);
}

tree
masking::cast (tree type, tree value)
{
  if (!SCALAR_FLOAT_TYPE_P (type) && !SCALAR_FLOAT_TYPE_P (TREE_TYPE (value)))
    return m_out.convert_verbatim (type, value);
  tree folded = CONSTANT_CLASS_P (value)
                    ? const_unop (VIEW_CONVERT_EXPR, type, value)
                    : NULL_TREE;
  return folded ? folded : m_out.verbatim (VIEW_CONVERT_EXPR, type, value);
}

tree
masking::bits (tree value)
{
  return cast (unsigned_type (bits_of (TREE_TYPE (value))), value);
}

/* Of the unsigned VALUE, as a boolean.  */
tree
masking::top_bit (tree value)
{
  tree last
      = build_int_cst (integer_type_node, bits_of (TREE_TYPE (value)) - 1);
  return cast (boolean_type_node, apply (RSHIFT_EXPR, value, last));
}

/* All six tests come down to < and !=.  Either D or -D has its top bit set,
   unless D is zero.  */
tree
masking::compare_integers (const comparison &test)
{
  auto negation = [&] (tree truth) { return apply (BIT_NOT_EXPR, truth); };
  switch (test.code)
    {
    case EQ_EXPR:
      return negation (compare_integers ({ NE_EXPR, test.a, test.b }));
    case GE_EXPR:
      return negation (compare_integers ({ LT_EXPR, test.a, test.b }));
    case GT_EXPR:
    case LE_EXPR:
      return compare_integers (
          { swap_tree_comparison (test.code), test.b, test.a });
    default:
      break;
    }

  tree type = TREE_TYPE (test.a);
  /* With a bit to spare, the difference cannot overflow.  */
  bool is_narrow = TYPE_PRECISION (type) < BITS_PER_WORD;
  tree word = unsigned_type (is_narrow ? BITS_PER_WORD : bits_of (type));
  tree a = cast (word, test.a);
  tree b = cast (word, test.b);
  if (test.code == LT_EXPR && is_narrow)
    return top_bit (apply (MINUS_EXPR, a, b));
  tree differing = apply (BIT_XOR_EXPR, a, b);
  if (test.code == NE_EXPR)
    return top_bit (
        apply (BIT_IOR_EXPR, differing, apply (NEGATE_EXPR, differing)));

  /* Where the top bits agree the sign of the difference decides, and where they
     do not, the top bit of one operand.  */
  tree difference = apply (MINUS_EXPR, a, b);
  tree deciding
      = apply (BIT_XOR_EXPR, difference, TYPE_UNSIGNED (type) ? b : a);
  return top_bit (apply (BIT_XOR_EXPR, difference,
                         apply (BIT_AND_EXPR, differing, deciding)));
}

/* TEST by the comparisons that C has, or null if those would raise an exception
   for a NaN where TEST is quiet.  */
tree
masking::compare_floats (const comparison &test)
{
  auto plain = [&] (tree_code code, tree a, tree b) {
    return m_out.verbatim (code, boolean_type_node, a, b);
  };
  auto either = [&] (const comparison &first, const comparison &second) {
    tree one = holds (first);
    return apply (BIT_IOR_EXPR, one, holds (second));
  };
  tree a = test.a, b = test.b;
  switch (test.code)
    {
    case UNORDERED_EXPR:
      return either ({ NE_EXPR, a, a }, { NE_EXPR, b, b });
    case ORDERED_EXPR:
      return apply (BIT_NOT_EXPR, holds ({ UNORDERED_EXPR, a, b }));
    case UNEQ_EXPR:
      return either ({ UNORDERED_EXPR, a, b }, { EQ_EXPR, a, b });
    case LTGT_EXPR:
      return either ({ LT_EXPR, a, b }, { GT_EXPR, a, b });
    case UNLT_EXPR:
    case UNLE_EXPR:
    case UNGT_EXPR:
    case UNGE_EXPR:
      if (flag_trapping_math)
        return NULL_TREE;
      return apply (BIT_NOT_EXPR,
                    plain (invert_tree_comparison (test.code, true), a, b));
    default:
      return NULL_TREE;
    }
}

tree
masking::holds (const comparison &test)
{
  tree result = NULL_TREE;
  if (comparison_jumps (test))
    result = SCALAR_FLOAT_TYPE_P (TREE_TYPE (test.a)) ? compare_floats (test)
                                                      : compare_integers (test);
  return result ? result
                : m_out.verbatim (test.code, boolean_type_node, test.a, test.b);
}

/* All ones in TYPE where CONDITION holds, or with IS_INVERTED where it does
   not.  Both words of a long mask are the same, so one is computed.  */
tree
masking::mask (tree type, tree condition, bool is_inverted)
{
  tree word = signed_type (BITS_PER_WORD);
  tree bit = cast (word, cast (boolean_type_node, condition));
  return cast (type, is_inverted
                         ? apply (PLUS_EXPR, bit, build_minus_one_cst (word))
                         : apply (NEGATE_EXPR, bit));
}

/* If STEPPED is START + k or the like, then CONDITION ? STEPPED : START is
   START + (k & mask), which is shorter.  Null otherwise.  */
tree
masking::step_if (tree condition, tree stepped, tree start, bool is_inverted)
{
  gassign *step = assignment_of (stepped);
  if (!step || !INTEGRAL_TYPE_P (TREE_TYPE (start))
      || gimple_assign_rhs1 (step) != start
      || stmt_references_abnormal_ssa_name (step))
    return NULL_TREE;
  tree_code code = gimple_assign_rhs_code (step);
  if (code != PLUS_EXPR && code != MINUS_EXPR && code != BIT_XOR_EXPR
      && code != BIT_IOR_EXPR)
    return NULL_TREE;
  tree amount = bits (gimple_assign_rhs2 (step));
  tree masked = apply (
      BIT_AND_EXPR, mask (TREE_TYPE (amount), condition, is_inverted), amount);
  return apply (code, bits (start), masked);
}

/* In general the mask picks the bits in which the two differ.  That takes
   three instructions, and one does if either value is zero or all ones:

     c ? x : 0       m & x           c ? -1 : y      m | y
     c ? 0 : y      ~m & y           c ? x : -1     ~m | x

   ~m costs no more than m, being c - 1 where m is -c.  */
tree
masking::select (tree condition, tree if_true, tree if_false)
{
  if (tree result = step_if (condition, if_true, if_false, false))
    return result;
  if (tree result = step_if (condition, if_false, if_true, true))
    return result;
  tree x = bits (if_true);
  tree y = bits (if_false);
  auto masked = [&] (tree_code code, tree value, bool is_inverted) {
    return apply (code, mask (TREE_TYPE (x), condition, is_inverted), value);
  };
  if (integer_zerop (y))
    return masked (BIT_AND_EXPR, x, false);
  if (integer_zerop (x))
    return masked (BIT_AND_EXPR, y, true);
  if (integer_all_onesp (x))
    return masked (BIT_IOR_EXPR, y, false);
  if (integer_all_onesp (y))
    return masked (BIT_IOR_EXPR, x, true);
  tree differing = apply (BIT_XOR_EXPR, x, y);
  return apply (BIT_XOR_EXPR, masked (BIT_AND_EXPR, differing, false), y);
}

/* With S all ones for a negative value, (x ^ s) - s is ~x + 1.  */
tree
masking::absolute (tree value)
{
  unsigned width = bits_of (TREE_TYPE (value));
  tree sign = bits (apply (RSHIFT_EXPR, cast (signed_type (width), value),
                           build_int_cst (integer_type_node, width - 1)));
  return apply (MINUS_EXPR, apply (BIT_XOR_EXPR, bits (value), sign), sign);
}

} // namespace peepx::scalarize
