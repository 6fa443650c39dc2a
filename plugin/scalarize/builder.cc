#include "scalarize/builder.h"

#include "scalarize/definitions.h"

namespace peepx::scalarize
{

gimple_seq
builder::take ()
{
  for (gimple *stmt = m_pending; stmt; stmt = stmt->next)
    {
      gimple_set_location (stmt, m_location);
      /* GCC has warned about the vector statement, or would not have: dead and
         undefined lanes are normal in vector code.  */
      suppress_warning (stmt);
      tree lhs = gimple_get_lhs (stmt);
      if (lhs && TREE_CODE (lhs) == SSA_NAME)
        bitmap_set_bit (m_defined, SSA_NAME_VERSION (lhs));
    }
  return std::exchange (m_pending, nullptr);
}

void
builder::emit (gimple *stmt)
{
  gimple_seq_add_stmt_without_update (&m_pending, stmt);
}

tree
builder::assign (tree rhs)
{
  tree name = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (rhs)));
  emit (gimple_build_assign (name, rhs));
  return name;
}

void
builder::store (tree reference, tree value)
{
  emit (gimple_build_assign (reference, value));
}

tree
builder::verbatim (tree_code code, tree type, const pieces &operands)
{
  tree name = make_ssa_name (type);
  emit (gimple_build_assign (name, code, operands[0],
                             operands.size () > 1 ? operands[1] : nullptr,
                             operands.size () > 2 ? operands[2] : nullptr));
  return name;
}

tree
builder::unary (tree_code code, tree type, tree a)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && INTEGRAL_TYPE_P (type)
      && (code == BIT_NOT_EXPR || code == NOP_EXPR))
    return select (chosen->condition, unary (code, type, chosen->if_true),
                   unary (code, type, chosen->if_false));
  if (tree result
      = gimple_simplify (code, type, a, &m_pending, follow_scalar_definitions))
    return result;
  return code == VIEW_CONVERT_EXPR ? assign (build1 (code, type, a))
                                   : verbatim (code, type, { a });
}

tree
builder::simplified (tree_code code, tree type, tree a, tree b)
{
  if (tree result = gimple_simplify (code, type, a, b, &m_pending,
                                     follow_scalar_definitions))
    return result;
  return verbatim (code, type, { a, b });
}

tree
builder::binary (tree_code code, tree a, tree b)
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
  return simplified (code, TREE_TYPE (a), a, b);
}

tree
builder::binary (tree_code code, tree a, HOST_WIDE_INT b)
{
  bool is_count
      = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR;
  return binary (
      code, a, build_int_cst (is_count ? integer_type_node : TREE_TYPE (a), b));
}

tree
builder::wrapping (tree_code code, tree a, tree b)
{
  tree type = TREE_TYPE (a);
  if (!INTEGRAL_TYPE_P (type) || TYPE_OVERFLOW_WRAPS (type) || is_narrow (type))
    return binary (code, a, b);
  tree left = as_unsigned (a);
  return convert (type, binary (code, left, as_unsigned (b)));
}

tree
builder::compare (tree_code code, tree a, tree b)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && TREE_CODE (b) == INTEGER_CST)
    {
      tree if_true = compare (code, chosen->if_true, b);
      return select (chosen->condition, if_true,
                     compare (code, chosen->if_false, b));
    }
  return simplified (code, boolean_type_node, a, b);
}

tree
builder::compare (tree_code code, tree a, HOST_WIDE_INT b)
{
  return compare (code, a, build_int_cst (TREE_TYPE (a), b));
}

tree
builder::convert (tree type, tree a)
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

tree
builder::bit_cast (tree type, tree a)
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
builder::finish_call (gcall *call, tree type)
{
  tree name = make_ssa_name (type);
  gimple_call_set_lhs (call, name);
  gimple_call_set_nothrow (call, true);
  emit (call);
  return name;
}

tree
builder::call (internal_fn function, tree type, const pieces &arguments)
{
  auto_vec<tree> list;
  for (tree argument : arguments)
    list.safe_push (argument);
  return finish_call (gimple_build_call_internal_vec (function, list), type);
}

tree
builder::call (tree function, tree type, const pieces &arguments)
{
  auto_vec<tree> list;
  tree parameter = TYPE_ARG_TYPES (TREE_TYPE (function));
  for (tree argument : arguments)
    {
      list.safe_push (convert (TREE_VALUE (parameter), argument));
      parameter = TREE_CHAIN (parameter);
    }
  tree returned = TREE_TYPE (TREE_TYPE (function));
  return convert (
      type, finish_call (gimple_build_call_vec (function, list), returned));
}

tree
builder::construct (tree vector_type, const pieces &elements)
{
  vec<constructor_elt, va_gc> *list = nullptr;
  bool constant = true;
  for (tree element : elements)
    {
      CONSTRUCTOR_APPEND_ELT (list, NULL_TREE, element);
      constant &= CONSTANT_CLASS_P (element);
    }
  return constant ? build_vector_from_ctor (vector_type, list)
                  : assign (build_constructor (vector_type, list));
}

tree
builder::extract (tree type, tree vector, unsigned offset)
{
  tree size = bitsize_int (bits_of (type));
  tree position = bitsize_int (offset);
  if (CONSTANT_CLASS_P (vector))
    if (tree folded
        = fold_ternary (BIT_FIELD_REF, type, vector, size, position);
        folded && CONSTANT_CLASS_P (folded))
      return folded;
  return assign (build3 (BIT_FIELD_REF, type, vector, size, position));
}

} // namespace peepx::scalarize
