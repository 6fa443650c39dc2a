#include "scalarize/model/definitions.h"

namespace peepx::scalarize
{

/* If the simplifier saw that two lanes come from one vector, it might join
   them into a vector operation again.  A statement that is in no block yet
   is one of ours, and has no abnormal names.  */
tree
follow_scalar_definitions (tree name)
{
  if (TREE_CODE (name) != SSA_NAME)
    return name;
  gimple *definition = SSA_NAME_DEF_STMT (name);
  if (!is_gimple_assign (definition))
    return NULL_TREE;
  for (unsigned i = 1; i < gimple_num_ops (definition); i++)
    {
      tree operand = gimple_op (definition, i);
      if (handled_component_p (operand))
        operand = TREE_OPERAND (operand, 0);
      if (is_vector (operand))
        return NULL_TREE;
    }
  if (gimple_bb (definition) && stmt_references_abnormal_ssa_name (definition))
    return NULL_TREE;
  return name;
}

gassign *
assignment_of (tree value)
{
  return TREE_CODE (value) == SSA_NAME
             ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
             : nullptr;
}

/* Sees through changes of sign, as in (unsigned) VIEW_CONVERT_EXPR<int>
   (f).  */
tree
float_behind (tree value)
{
  gassign *cast = assignment_of (value);
  if (!cast || !follow_scalar_definitions (value))
    return NULL_TREE;
  tree source = gimple_assign_rhs1 (cast);
  if (gimple_assign_rhs_code (cast) == VIEW_CONVERT_EXPR)
    {
      source = TREE_OPERAND (source, 0);
      return TREE_CODE (source) == SSA_NAME
                     && SCALAR_FLOAT_TYPE_P (TREE_TYPE (source))
                 ? source
                 : NULL_TREE;
    }
  return CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (cast))
                 && tree_nop_conversion_p (TREE_TYPE (value),
                                           TREE_TYPE (source))
             ? float_behind (source)
             : NULL_TREE;
}

} // namespace peepx::scalarize
