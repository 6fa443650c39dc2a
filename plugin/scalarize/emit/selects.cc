/* Selects, and what the builder makes of the masks that vector code uses in
   their place:

     m = c ? -1 : 0;
     r = (a & m) | (b & ~m);      =>      r = c ? a : b;  */

#include "scalarize/emit/lane-builder.h"

#include "scalarize/model/definitions.h"

namespace peepx::scalarize
{

namespace
{

enum class relation
{
  unknown,
  same,
  opposite
};

/* Whether the booleans A and B are known to be equal or opposite, as x < y
   and x >= y are.  With NaNs those two are not opposite.  */
relation
relate_conditions (tree a, tree b)
{
  if (a == b)
    return relation::same;
  gassign *first = assignment_of (a);
  gassign *second = assignment_of (b);
  if (!first || !second)
    return relation::unknown;
  tree_code code = gimple_assign_rhs_code (first);
  tree_code other = gimple_assign_rhs_code (second);
  if ((code == BIT_NOT_EXPR && gimple_assign_rhs1 (first) == b)
      || (other == BIT_NOT_EXPR && gimple_assign_rhs1 (second) == a))
    return relation::opposite;
  if (TREE_CODE_CLASS (code) != tcc_comparison
      || TREE_CODE_CLASS (other) != tcc_comparison
      || !operand_equal_p (gimple_assign_rhs1 (first),
                           gimple_assign_rhs1 (second))
      || !operand_equal_p (gimple_assign_rhs2 (first),
                           gimple_assign_rhs2 (second)))
    return relation::unknown;
  if (code == other)
    return relation::same;
  return invert_tree_comparison (code, HONOR_NANS (gimple_assign_rhs1 (first)))
                 == other
             ? relation::opposite
             : relation::unknown;
}

/* Whether VALUE is OPERAND ^ something.  GCC spells a select by masks as
   ((x ^ y) & m) ^ y.  */
bool
is_xor_with (tree value, tree operand)
{
  gassign *definition = assignment_of (value);
  return definition && gimple_assign_rhs_code (definition) == BIT_XOR_EXPR
         && (gimple_assign_rhs1 (definition) == operand
             || gimple_assign_rhs2 (definition) == operand);
}

/* MIN_EXPR or MAX_EXPR, and the value that it limits.  */
struct bound
{
  tree_code code;
  tree value;
};

/* If CONDITION ? LIMIT : x is the minimum or the maximum of x and the constant
   LIMIT, says which, and what x is.  */
std::optional<bound>
as_bound (tree condition, tree limit)
{
  gassign *test = assignment_of (condition);
  if (!test || TREE_CODE (limit) != INTEGER_CST
      || !follow_scalar_definitions (condition))
    return std::nullopt;
  tree_code code = gimple_assign_rhs_code (test);
  bool is_upper = code == GT_EXPR || code == GE_EXPR;
  if (!is_upper && code != LT_EXPR && code != LE_EXPR)
    return std::nullopt;
  tree tested = gimple_assign_rhs2 (test);
  if (TREE_CODE (tested) != INTEGER_CST
      || !types_compatible_p (TREE_TYPE (tested), TREE_TYPE (limit)))
    return std::nullopt;
  /* x > 7 and x >= 8 both suit the limits 7 and 8.  */
  widest_int gap = wi::to_widest (limit) - wi::to_widest (tested);
  if (gap != 0 && gap != (code == GT_EXPR || code == LE_EXPR ? 1 : -1))
    return std::nullopt;
  return bound{ is_upper ? MIN_EXPR : MAX_EXPR, gimple_assign_rhs1 (test) };
}

} // namespace

bool
lane_builder::choice::is_mask () const
{
  return (integer_all_onesp (if_true) && integer_zerop (if_false))
         || (integer_zerop (if_true) && integer_all_onesp (if_false));
}

std::optional<lane_builder::choice>
lane_builder::choice_of (tree value) const
{
  auto found = m_choices.find (value);
  return found == m_choices.end () ? std::nullopt
                                   : std::optional (found->second);
}

/* A CODE B, for a bitwise CODE, as one choice, where A is a choice and that
   saves work.  Null otherwise.  A select by masks folds in three steps:

     (c ? -1 : 0) & x                  =>      c ? x : 0
     (c ? 0 : -1) & y                  =>      c ? 0 : y
     (c ? x : 0) | (c ? 0 : y)         =>      c ? x : y

   Two masks of different conditions become the mask of one:

     (c ? -1 : 0) & (d ? -1 : 0)       =>      c & d ? -1 : 0  */
tree
lane_builder::combine_choices (tree_code code, tree a, tree b)
{
  std::optional<choice> first = choice_of (a);
  if (!first)
    return NULL_TREE;
  auto apply = [&] (tree if_true, tree if_false) {
    tree when_true = binary (code, first->if_true, if_true);
    return select (first->condition, when_true,
                   binary (code, first->if_false, if_false));
  };
  auto either_constant = [] (tree x, tree y) {
    return CONSTANT_CLASS_P (x) || CONSTANT_CLASS_P (y);
  };

  if (std::optional<choice> second = choice_of (b))
    {
      relation related
          = relate_conditions (first->condition, second->condition);
      if (related == relation::opposite)
        std::swap (second->if_true, second->if_false);
      if (related != relation::unknown
          && either_constant (first->if_true, second->if_true)
          && either_constant (first->if_false, second->if_false))
        return apply (second->if_true, second->if_false);
      if (related == relation::unknown && first->is_mask ()
          && second->is_mask ())
        {
          tree a_set = compare (NE_EXPR, a, HOST_WIDE_INT (0));
          tree b_set = compare (NE_EXPR, b, HOST_WIDE_INT (0));
          return all_ones_if (binary (code, a_set, b_set), TREE_TYPE (a));
        }
    }
  if (first->is_mask () && code != BIT_XOR_EXPR)
    return apply (b, b);
  if (code == BIT_XOR_EXPR && integer_zerop (first->if_false)
      && is_xor_with (first->if_true, b))
    return apply (b, b);
  return NULL_TREE;
}

/* C has no way to choose between floating-point lanes but to mask their bits.
   This keeps them in their own registers.  */
tree
lane_builder::select_floats (tree condition, tree if_true, tree if_false)
{
  tree first = float_behind (if_true);
  tree second = float_behind (if_false);
  if ((!first && !second) || scalar_floats_are_inexact ())
    return NULL_TREE;
  tree type = TREE_TYPE (first ? first : second);
  auto as_float = [&] (tree bits, tree known) {
    if (!CONSTANT_CLASS_P (bits))
      return known;
    /* -ffast-math may take other constants for undefined, or for one another.
     */
    tree real = const_unop (VIEW_CONVERT_EXPR, type, bits);
    return real && real_isfinite (TREE_REAL_CST_PTR (real))
                   && !real_isnegzero (TREE_REAL_CST_PTR (real))
               ? real
               : NULL_TREE;
  };
  first = as_float (if_true, first);
  second = as_float (if_false, second);
  if (!first || !second
      || !types_compatible_p (TREE_TYPE (first), TREE_TYPE (second)))
    return NULL_TREE;
  return assign (build1 (VIEW_CONVERT_EXPR, TREE_TYPE (if_true),
                         select (condition, first, second)));
}

/* Recognizes the second half of a clamp whose two tests look at one value, as
   in x < low ? low : x > high ? high : x.  Some targets clamp in one
   instruction.  */
tree
lane_builder::select_extreme (tree condition, tree if_true, tree if_false)
{
  std::optional<bound> outer = as_bound (condition, if_true);
  std::optional<choice> rest = choice_of (if_false);
  std::optional<bound> inner
      = rest ? as_bound (rest->condition, rest->if_true) : std::nullopt;
  if (!outer || !inner || outer->value != inner->value
      || inner->value != rest->if_false || outer->code == inner->code)
    return NULL_TREE;
  tree low = outer->code == MAX_EXPR ? if_true : rest->if_true;
  tree high = outer->code == MAX_EXPR ? rest->if_true : if_true;
  if (!tree_int_cst_lt (low, high))
    return NULL_TREE;
  tree type = TREE_TYPE (if_true);
  return verbatim (MAX_EXPR, type,
                   verbatim (MIN_EXPR, type, outer->value, high), low);
}

/* Every result is recorded, so that a later operation can look through it.  */
tree
lane_builder::select (tree condition, tree if_true, tree if_false)
{
  if (TREE_CODE (condition) == INTEGER_CST)
    return integer_zerop (condition) ? if_false : if_true;
  /* Floats are left out, since 0.0 and -0.0 can count as equal.  */
  if (operand_equal_p (if_true, if_false)
      && !SCALAR_FLOAT_TYPE_P (TREE_TYPE (if_true)))
    return if_true;
  tree type = TREE_TYPE (if_true);
  /* Between booleans, logic is shorter, and GCC can merge it with the
     comparisons.  */
  if (TREE_CODE (type) == BOOLEAN_TYPE && TYPE_PRECISION (type) == 1)
    {
      tree taken = binary (BIT_AND_EXPR, condition, if_true);
      tree otherwise = binary (BIT_AND_EXPR,
                               unary (BIT_NOT_EXPR, type, condition), if_false);
      return binary (BIT_IOR_EXPR, taken, otherwise);
    }

  choice chosen{ condition, if_true, if_false };
  tree result = NULL_TREE;
  if (chosen.is_mask () && INTEGRAL_TYPE_P (type))
    {
      /* Built by hand: the simplifier would answer with a name that exists
         elsewhere.  */
      tree bit = verbatim (NOP_EXPR, type, condition);
      result = integer_zerop (if_false)
                   ? verbatim (NEGATE_EXPR, type, bit)
                   : verbatim (PLUS_EXPR, type, bit, if_false);
    }
  else if (INTEGRAL_TYPE_P (type))
    {
      result = select_floats (condition, if_true, if_false);
      if (!result)
        result = select_extreme (condition, if_true, if_false);
    }
  if (!result)
    result = verbatim (COND_EXPR, type, condition, if_true, if_false);
  m_choices.emplace (result, chosen);
  return result;
}

tree
lane_builder::all_ones_if (tree condition, tree type)
{
  return select (condition, build_all_ones_cst (type), build_zero_cst (type));
}

} // namespace peepx::scalarize
