#include "scalarize/emit/lane-builder.h"

#include "scalarize/model/definitions.h"

namespace peepx::scalarize
{

lane_builder::lane_builder ()
    : gimple_builder (UNKNOWN_LOCATION, follow_scalar_definitions)
{
}

gimple_seq
lane_builder::take ()
{
  gimple_seq statements = gimple_builder::take ();
  for (gimple *stmt = statements; stmt; stmt = stmt->next)
    if (tree lhs = gimple_get_lhs (stmt); lhs && TREE_CODE (lhs) == SSA_NAME)
      bitmap_set_bit (m_defined, SSA_NAME_VERSION (lhs));
  return statements;
}

/* The complement or a cast of a mask is a mask of the same condition.  */
tree
lane_builder::unary (tree_code code, tree type, tree a)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && INTEGRAL_TYPE_P (type)
      && (code == BIT_NOT_EXPR || code == NOP_EXPR))
    return select (chosen->condition, unary (code, type, chosen->if_true),
                   unary (code, type, chosen->if_false));
  return fold (code, type, a);
}

/* Tries what only this class knows before it asks GCC's simplifier.  */
tree
lane_builder::binary (tree_code code, tree a, tree b)
{
  if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR)
    {
      if (tree result = combine_choices (code, a, b))
        return result;
      if (tree result = combine_choices (code, b, a))
        return result;
    }
  if (tree result
      = is_narrow (TREE_TYPE (a)) ? narrow_binary (code, a, b) : NULL_TREE)
    return result;
  return fold (code, TREE_TYPE (a), a, b);
}

tree
lane_builder::binary (tree_code code, tree a, HOST_WIDE_INT b)
{
  bool is_count
      = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR;
  return binary (
      code, a, build_int_cst (is_count ? integer_type_node : TREE_TYPE (a), b));
}

/* Narrow lanes need no cast: they are computed in unsigned int anyway.  */
tree
lane_builder::wrapping (tree_code code, tree a, tree b)
{
  tree type = TREE_TYPE (a);
  if (!INTEGRAL_TYPE_P (type) || TYPE_OVERFLOW_WRAPS (type) || is_narrow (type))
    return binary (code, a, b);
  tree left = as_unsigned (a);
  return convert (type, binary (code, left, as_unsigned (b)));
}

/* A test of a mask against a constant gives the mask's own condition back.  */
tree
lane_builder::compare (tree_code code, tree a, tree b)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && TREE_CODE (b) == INTEGER_CST)
    {
      tree if_true = compare (code, chosen->if_true, b);
      return select (chosen->condition, if_true,
                     compare (code, chosen->if_false, b));
    }
  return fold (code, boolean_type_node, a, b);
}

tree
lane_builder::compare (tree_code code, tree a, HOST_WIDE_INT b)
{
  return compare (code, a, build_int_cst (TREE_TYPE (a), b));
}

tree
lane_builder::convert (tree type, tree a)
{
  if (useless_type_conversion_p (type, TREE_TYPE (a)))
    return a;
  if (tree result = narrow_conversion (type, a))
    return result;
  bool from_float = SCALAR_FLOAT_TYPE_P (TREE_TYPE (a));
  if (from_float == SCALAR_FLOAT_TYPE_P (type))
    return unary (NOP_EXPR, type, a);
  return unary (from_float ? FIX_TRUNC_EXPR : FLOAT_EXPR, type, a);
}

/* Vectors are kept from the simplifier, which might answer with an
   operation that the target lacks.  A float that was only passing through
   an integer comes back as itself.  */
tree
lane_builder::bit_cast (tree type, tree a)
{
  tree from = TREE_TYPE (a);
  if (useless_type_conversion_p (type, from))
    return a;
  if (VECTOR_TYPE_P (type) || VECTOR_TYPE_P (from))
    {
      tree folded = CONSTANT_CLASS_P (a)
                        ? const_unop (VIEW_CONVERT_EXPR, type, a)
                        : NULL_TREE;
      return folded ? folded : assign (build1 (VIEW_CONVERT_EXPR, type, a));
    }

  if (SCALAR_FLOAT_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (from))
    {
      tree source = float_behind (a);
      return source && types_compatible_p (type, TREE_TYPE (source))
                 ? source
                 : unary (VIEW_CONVERT_EXPR, type, a);
    }
  std::optional<choice> chosen = choice_of (a);
  /* Half of a select by masks has to stay recognizable for the other half.  */
  if (!chosen || chosen->is_mask ()
      || !(CONSTANT_CLASS_P (chosen->if_true)
           || CONSTANT_CLASS_P (chosen->if_false)))
    return convert (type, a);
  tree if_true = convert (type, chosen->if_true);
  return select (chosen->condition, if_true, convert (type, chosen->if_false));
}

tree
lane_builder::call_function (tree fndecl, tree type, const pieces &arguments)
{
  pieces converted;
  tree parameter = TYPE_ARG_TYPES (TREE_TYPE (fndecl));
  for (tree argument : arguments)
    {
      converted.push_back (convert (TREE_VALUE (parameter), argument));
      parameter = TREE_CHAIN (parameter);
    }
  return convert (type,
                  call (fndecl, TREE_TYPE (TREE_TYPE (fndecl)), converted));
}

} // namespace peepx::scalarize
