#include "support/gimple-builder.h"

namespace peepx
{
namespace
{

/* VALUES as GCC's functions take them.  */
auto_vec<tree>
as_gcc_vector (const std::vector<tree> &values)
{
  auto_vec<tree> list (values.size ());
  for (tree value : values)
    list.quick_push (value);
  return list;
}

} // namespace

void
gimple_builder::add (gimple_seq statements)
{
  for (auto at = gsi_start (statements); !gsi_end_p (at); gsi_next (&at))
    {
      gimple_set_location (gsi_stmt (at), m_location);
      suppress_warning (gsi_stmt (at));
    }
  /* A waiting statement is kept off the lists of uses, so that it can be
     discarded without a trace.  */
  if (!m_block)
    return gimple_seq_add_seq_without_update (&m_waiting, statements);
  gimple_stmt_iterator end = gsi_last_bb (m_block);
  gsi_insert_seq_after (&end, statements, GSI_NEW_STMT);
}

tree
gimple_builder::assign (tree rhs)
{
  /* The type of a reference may carry qualifiers and an alignment, which mean
     nothing for a register.  */
  tree name = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (rhs)));
  add (gimple_build_assign (name, rhs));
  return name;
}

void
gimple_builder::store (tree reference, tree value)
{
  add (gimple_build_assign (reference, value));
}

tree
gimple_builder::verbatim (tree_code code, tree type, tree a, tree b, tree c)
{
  tree name = make_ssa_name (type);
  /* GIMPLE keeps these as one tree, where others have a list of operands.  */
  if (code == BIT_FIELD_REF)
    add (gimple_build_assign (name, build3 (code, type, a, b, c)));
  else if (TREE_CODE_CLASS (code) == tcc_reference)
    add (gimple_build_assign (name, build1 (code, type, a)));
  else
    add (gimple_build_assign (name, code, a, b, c));
  return name;
}

tree
gimple_builder::verbatim (tree_code code, tree type,
                          const std::vector<tree> &operands)
{
  auto operand = [&] (size_t index) {
    return index < operands.size () ? operands[index] : NULL_TREE;
  };
  return verbatim (code, type, operand (0), operand (1), operand (2));
}

tree
gimple_builder::convert_verbatim (tree type, tree value)
{
  if (CONSTANT_CLASS_P (value))
    return fold_convert (type, value);
  return useless_type_conversion_p (type, TREE_TYPE (value))
             ? value
             : verbatim (NOP_EXPR, type, value);
}

tree
gimple_builder::call (gcall *statement, tree type)
{
  tree result = type ? make_ssa_name (type) : NULL_TREE;
  if (result)
    gimple_call_set_lhs (statement, result);
  gimple_call_set_nothrow (statement, true);
  add (statement);
  return result;
}

tree
gimple_builder::call (internal_fn function, tree type,
                      const std::vector<tree> &arguments)
{
  return call (
      gimple_build_call_internal_vec (function, as_gcc_vector (arguments)),
      type);
}

tree
gimple_builder::call (tree fndecl, tree type,
                      const std::vector<tree> &arguments)
{
  return call (gimple_build_call_vec (fndecl, as_gcc_vector (arguments)), type);
}

tree
gimple_builder::construct (tree vector_type, const std::vector<tree> &elements)
{
  vec<constructor_elt, va_gc> *list = nullptr;
  bool is_constant = true;
  for (tree element : elements)
    {
      CONSTRUCTOR_APPEND_ELT (list, NULL_TREE, element);
      is_constant &= CONSTANT_CLASS_P (element);
    }
  return is_constant ? build_vector_from_ctor (vector_type, list)
                     : assign (build_constructor (vector_type, list));
}

tree
gimple_builder::extract (tree type, tree vector, unsigned offset)
{
  tree size = bitsize_int (tree_to_uhwi (TYPE_SIZE (type)));
  tree position = bitsize_int (offset);
  if (CONSTANT_CLASS_P (vector))
    if (tree folded
        = fold_ternary (BIT_FIELD_REF, type, vector, size, position);
        folded && CONSTANT_CLASS_P (folded))
      return folded;
  return assign (build3 (BIT_FIELD_REF, type, vector, size, position));
}

tree
gimple_builder::shuffle (tree a, tree b, const std::vector<unsigned> &lanes)
{
  /* The indices must be as wide as the lanes that they pick.  */
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (a));
  tree index = build_nonstandard_integer_type (
      tree_to_uhwi (TYPE_SIZE (TREE_TYPE (type))), true);
  tree_vector_builder mask (build_vector_type (index, lanes.size ()),
                            lanes.size (), 1);
  for (unsigned lane : lanes)
    mask.quick_push (build_int_cst (index, lane));
  return verbatim (VEC_PERM_EXPR, type, a, b, mask.build ());
}

/* The simplifier's answer under M_FOLLOW, or null if it has none.  */
tree
gimple_builder::simplify (tree_code code, tree type, tree a, tree b, tree c)
{
  gimple_seq statements = nullptr;
  tree result = c ? gimple_simplify (code, type, a, b, c, &statements, m_follow)
                : b ? gimple_simplify (code, type, a, b, &statements, m_follow)
                    : gimple_simplify (code, type, a, &statements, m_follow);
  add (statements);
  return result;
}

tree
gimple_builder::fold (tree_code code, tree type, tree a, tree b, tree c)
{
  if (m_follow)
    {
      tree result = simplify (code, type, a, b, c);
      return result ? result : verbatim (code, type, a, b, c);
    }
  gimple_seq statements = nullptr;
  tree result = c   ? gimple_build (&statements, code, type, a, b, c)
                : b ? gimple_build (&statements, code, type, a, b)
                    : gimple_build (&statements, code, type, a);
  add (statements);
  return result;
}

tree
gimple_builder::convert (tree type, tree value)
{
  if (useless_type_conversion_p (type, TREE_TYPE (value)))
    return value;
  return fold (VECTOR_TYPE_P (type) ? VIEW_CONVERT_EXPR : NOP_EXPR, type,
               value);
}

tree
gimple_builder::offset (tree pointer, tree bytes)
{
  return fold (POINTER_PLUS_EXPR, ptr_type_node, pointer,
               convert (sizetype, bytes));
}

tree
gimple_builder::vector_from (tree vector_type, const std::vector<tree> &lanes)
{
  tree_vector_builder elements (vector_type, lanes.size (), 1);
  for (tree lane : lanes)
    elements.quick_push (convert (TREE_TYPE (vector_type), lane));
  gimple_seq statements = nullptr;
  tree result = gimple_build_vector (&statements, &elements);
  add (statements);
  return result;
}

tree
gimple_builder::splat (tree vector_type, tree value)
{
  tree lane = convert (TREE_TYPE (vector_type), value);
  gimple_seq statements = nullptr;
  tree result = gimple_build_vector_from_val (&statements, vector_type, lane);
  add (statements);
  return result;
}

} // namespace peepx
