#include "rules/gimple/readings.h"

#include "rules/gimple/branches.h"
#include "rules/gimple/values.h"

namespace peepx::rules
{
namespace
{

struct relation
{
  tree_code code;
  tree left, right;
};

// C as a test against the end of a range, if it is one in disguise.
std::optional<relation>
as_order (const relation &c)
{
  tree type = TREE_TYPE (c.left);
  const wide_int bound = wi::to_wide (c.right);
  const bool is_equal = c.code == EQ_EXPR;
  if (is_equal || c.code == NE_EXPR)
    {
      if (bound == wi::min_value (type))
        return { { is_equal ? LE_EXPR : GT_EXPR, c.left, c.right } };
      if (bound == wi::max_value (type))
        return { { is_equal ? GE_EXPR : LT_EXPR, c.left, c.right } };
    }
  if ((c.code != LT_EXPR && c.code != GE_EXPR) || bound != 0
      || TYPE_UNSIGNED (type) || code_of (c.left) != NOP_EXPR)
    return std::nullopt;
  tree plain = operand_of (c.left, 0);
  if (type_key_of (plain) != type_key (TYPE_PRECISION (type), UNSIGNED))
    return std::nullopt;
  return { { c.code == LT_EXPR ? GT_EXPR : LE_EXPR, plain,
             wide_int_to_tree (TREE_TYPE (plain), wi::max_value (type)) } };
}

// C with the constant next to its own, as `x < 5' is `x <= 4'.
std::optional<relation>
with_next_bound (const relation &c)
{
  if (c.code == EQ_EXPR || c.code == NE_EXPR)
    return std::nullopt;
  tree type = TREE_TYPE (c.left);
  const wide_int bound = wi::to_wide (c.right);
  const bool rises = c.code == LE_EXPR || c.code == GT_EXPR;
  if (bound == (rises ? wi::max_value (type) : wi::min_value (type)))
    return std::nullopt;
  const tree_code code = c.code == LE_EXPR   ? LT_EXPR
                         : c.code == LT_EXPR ? LE_EXPR
                         : c.code == GT_EXPR ? GE_EXPR
                                             : GT_EXPR;
  return { { code, c.left,
             wide_int_to_tree (type, bound + (rises ? 1 : -1)) } };
}

// Rules have an instance for each order of an equality.
std::vector<tree>
comparison_readings (tree value, tree_code wanted)
{
  std::vector<tree> found;
  if (!is_integer_comparison (value))
    return found;
  std::vector<relation> all
      = { { code_of (value), operand_of (value, 0), operand_of (value, 1) } };
  if (TREE_CODE (all[0].right) == INTEGER_CST)
    {
      if (const auto order = as_order (all[0]))
        all.push_back (*order);
      for (std::size_t i = 0, count = all.size (); i < count; i++)
        if (const auto next = with_next_bound (all[i]))
          all.push_back (*next);
    }
  for (const relation &c : all)
    if (c.code == wanted)
      found.push_back (build2 (wanted, TREE_TYPE (value), c.left, c.right));
    else if (swap_tree_comparison (c.code) == wanted)
      found.push_back (build2 (wanted, TREE_TYPE (value), c.right, c.left));
  return found;
}

std::vector<tree>
unfolded_selects (tree value)
{
  tree type = TREE_TYPE (value);
  const auto strict_or_not = [&] (tree left, tree right, tree yes, tree no) {
    std::vector<tree> both;
    for (const tree_code code : { LT_EXPR, LE_EXPR })
      both.push_back (build3 (COND_EXPR, type,
                              expression (code, boolean_type_node, left, right),
                              yes, no));
    return both;
  };
  const tree_code code = code_of (value);
  if (code != MIN_EXPR && code != MAX_EXPR && code != ABS_EXPR
      && code != NOP_EXPR)
    return {};
  tree a = operand_of (value, 0);
  if (code == MIN_EXPR || code == MAX_EXPR)
    {
      tree b = operand_of (value, 1);
      return code == MIN_EXPR ? strict_or_not (a, b, a, b)
                              : strict_or_not (a, b, b, a);
    }
  if (code == ABS_EXPR)
    return strict_or_not (a, build_zero_cst (type),
                          build1 (NEGATE_EXPR, type, a), a);
  if (type_key_of (a) != type_key (1, UNSIGNED))
    return {};
  return { build3 (COND_EXPR, type, a, build_one_cst (type),
                   build_zero_cst (type)) };
}

std::vector<tree>
select_readings (tree value, folded_selects folded)
{
  std::vector<tree> found;
  const gphi *phi = TREE_CODE (value) == SSA_NAME
                        ? dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value))
                        : nullptr;
  if (tree select = phi ? select_of (phi) : NULL_TREE)
    found = { select };
  else if (code_of (value) == COND_EXPR)
    found = { value };
  else if (folded == folded_selects::unfolded)
    found = unfolded_selects (value);
  for (std::size_t i = 0, count = found.size (); i < count; i++)
    if (tree test = operand_of (found[i], 0); is_integer_comparison (test))
      found.push_back (build3 (COND_EXPR, TREE_TYPE (value), opposite_of (test),
                               operand_of (found[i], 2),
                               operand_of (found[i], 1)));
  return found;
}

// The second operand that makes X an operation WANTED, where GCC has `X CODE
// CONSTANT'; or null.
tree
other_operand (tree_code wanted, tree_code code, tree x, tree constant)
{
  tree type = TREE_TYPE (x);
  const unsigned bits = TYPE_PRECISION (type);
  const wide_int k = wi::to_wide (constant);
  // To take away the most negative number overflows where to add it does not.
  if (wanted == MINUS_EXPR && code == PLUS_EXPR
      && (TYPE_UNSIGNED (type) || !wi::only_sign_bit_p (k)))
    return wide_int_to_tree (type, -k);
  if (wanted == PLUS_EXPR && code == MULT_EXPR && k == 2)
    return x;
  if (wanted == LROTATE_EXPR && code == RROTATE_EXPR && k != 0
      && wi::ltu_p (k, bits))
    return build_int_cst (integer_type_node, bits - k.to_uhwi ());
  if (!TYPE_UNSIGNED (type))
    return NULL_TREE;
  if (wanted == TRUNC_DIV_EXPR && code == RSHIFT_EXPR && wi::ltu_p (k, bits))
    return wide_int_to_tree (type, wi::set_bit_in_zero (k.to_uhwi (), bits));
  if (wanted == TRUNC_MOD_EXPR && code == BIT_AND_EXPR
      && wi::exact_log2 (k + 1) >= 0)
    return wide_int_to_tree (type, k + 1);
  return NULL_TREE;
}

// VALUE converted to TYPE.
tree
extended (tree type, tree value)
{
  return TREE_CODE (value) == INTEGER_CST
             ? wide_int_to_tree (type, wi::to_widest (value))
             : build1 (NOP_EXPR, type, value);
}

// A mask of the low bits, as a conversion there and back.
std::vector<tree>
round_trip_readings (tree value)
{
  if (code_of (value) != BIT_AND_EXPR
      || TREE_CODE (operand_of (value, 1)) != INTEGER_CST)
    return {};
  const int bits = wi::exact_log2 (wi::to_wide (operand_of (value, 1)) + 1);
  if (bits < BITS_PER_UNIT || !pow2p_hwi (bits))
    return {};
  return { extended (TREE_TYPE (value), extended (integer_type (bits, UNSIGNED),
                                                  operand_of (value, 0))) };
}

bool
holds_all_of (const_tree wide, const_tree narrow)
{
  return TYPE_PRECISION (narrow) < TYPE_PRECISION (wide)
         && (TYPE_UNSIGNED (narrow) || !TYPE_UNSIGNED (wide));
}

// An operation on bits gives the same before a conversion as after, and so does
// a shift to the right if the conversion changes no value.
std::vector<tree>
bitwise_readings (tree conversion, tree_code wanted)
{
  tree narrow = operand_of (conversion, 0), type = TREE_TYPE (conversion);
  if (code_of (narrow) != wanted || type_key_of (narrow) == 0)
    return {};
  tree first = extended (type, operand_of (narrow, 0));
  tree second = operand_of (narrow, 1);
  if (wanted != RSHIFT_EXPR)
    return { build2 (wanted, type, first, extended (type, second)) };
  if (holds_all_of (type, TREE_TYPE (narrow)))
    return { build2 (wanted, type, first, second) };
  return {};
}

} // namespace

tree
compared_in (tree type, tree value)
{
  if (!holds_all_of (type, TREE_TYPE (operand_of (value, 0))))
    return value;
  return build2 (code_of (value), TREE_TYPE (value),
                 extended (type, operand_of (value, 0)),
                 extended (type, operand_of (value, 1)));
}

std::vector<tree>
readings_of (tree value, tree_code wanted, folded_selects folded)
{
  if (TREE_CODE_CLASS (wanted) == tcc_comparison)
    return comparison_readings (value, wanted);
  if (wanted == COND_EXPR)
    return select_readings (value, folded);
  const tree_code code = code_of (value);
  if (code == wanted)
    return { value };
  if (wanted == NOP_EXPR)
    return round_trip_readings (value);
  if (code == NOP_EXPR
      && (wanted == BIT_AND_EXPR || wanted == BIT_IOR_EXPR
          || wanted == BIT_XOR_EXPR || wanted == RSHIFT_EXPR))
    return bitwise_readings (value, wanted);
  if (TREE_CODE_CLASS (code) != tcc_binary
      || TREE_CODE (operand_of (value, 1)) != INTEGER_CST
      || type_key_of (operand_of (value, 0)) != type_key_of (value))
    return {};
  tree x = operand_of (value, 0);
  if (tree other = other_operand (wanted, code, x, operand_of (value, 1)))
    return { build2 (wanted, TREE_TYPE (value), x, other) };
  return {};
}

} // namespace peepx::rules
