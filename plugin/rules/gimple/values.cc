#include "rules/gimple/values.h"

namespace peepx::rules
{

// The assignment that defines VALUE, if its operands may be used elsewhere.
static gassign *
definition_of (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return nullptr;
  gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
  return definition && !gimple_assign_single_p (definition)
                 && !stmt_references_abnormal_ssa_name (definition)
                 && !stmt_could_throw_p (cfun, definition)
             ? definition
             : nullptr;
}

int
type_key_of (tree value)
{
  const_tree type = TREE_TYPE (value);
  return TREE_CODE (type) == INTEGER_TYPE
                 || (TREE_CODE (type) == BOOLEAN_TYPE
                     && TYPE_PRECISION (type) == 1)
             ? type_key (TYPE_PRECISION (type), TYPE_SIGN (type))
             : 0;
}

tree_code
code_of (tree value)
{
  if (TREE_CODE (value) == INTEGER_CST || EXPR_P (value))
    return TREE_CODE (value);
  const gassign *definition = definition_of (value);
  if (!definition)
    return ERROR_MARK;
  const tree_code code = gimple_assign_rhs_code (definition);
  return CONVERT_EXPR_CODE_P (code) ? NOP_EXPR : code;
}

// A rule whose result is a plain value leaves a copy, which the next must see
// through.
tree
original_of (tree value)
{
  while (TREE_CODE (value) == SSA_NAME)
    {
      gimple *definition = SSA_NAME_DEF_STMT (value);
      if (!gimple_assign_ssa_name_copy_p (definition)
          || stmt_references_abnormal_ssa_name (definition))
        break;
      value = gimple_assign_rhs1 (definition);
    }
  return value;
}

tree
operand_of (tree value, unsigned n)
{
  return original_of (EXPR_P (value)
                          ? TREE_OPERAND (value, n)
                          : gimple_op (SSA_NAME_DEF_STMT (value), n + 1));
}

tree
expression (tree_code code, tree type, tree a, tree b, tree c)
{
  if (b && TREE_CODE (a) == INTEGER_CST && TREE_CODE (b) != INTEGER_CST
      && (TREE_CODE_CLASS (code) == tcc_comparison
          || commutative_tree_code (code)))
    {
      std::swap (a, b);
      if (TREE_CODE_CLASS (code) == tcc_comparison)
        code = swap_tree_comparison (code);
    }
  return c   ? build3 (code, type, a, b, c)
         : b ? build2 (code, type, a, b)
             : build1 (code, type, a);
}

bool
is_integer_comparison (tree value)
{
  return TREE_CODE_CLASS (code_of (value)) == tcc_comparison
         && type_key_of (operand_of (value, 0)) != 0;
}

tree
opposite_of (tree condition)
{
  tree type = TREE_TYPE (condition);
  if (TREE_CODE (condition) == INTEGER_CST)
    return constant_boolean_node (integer_zerop (condition), type);
  if (!is_integer_comparison (condition))
    return build2 (EQ_EXPR, type, condition, build_zero_cst (type));
  return build2 (invert_tree_comparison (code_of (condition), false), type,
                 operand_of (condition, 0), operand_of (condition, 1));
}

tree
condition_of (const gcond *branch)
{
  return build2 (gimple_cond_code (branch), boolean_type_node,
                 gimple_cond_lhs (branch), gimple_cond_rhs (branch));
}

tree
literal (tree type, const char *digits)
{
  widest_int value = 0;
  for (const char *digit = digits; *digit; digit++)
    value = value * 16 + hex_value (*digit);
  return wide_int_to_tree (type, value);
}

tree
swap_bytes (tree constant)
{
  const unsigned bits = TYPE_PRECISION (TREE_TYPE (constant));
  widest_int swapped = 0;
  for (unsigned at = 0; at < bits; at += 8)
    swapped = swapped * 256 + wi::extract_uhwi (wi::to_wide (constant), at, 8);
  return wide_int_to_tree (TREE_TYPE (constant), swapped);
}

bool
is_loaded (tree value)
{
  return TREE_CODE (value) == SSA_NAME
         && gimple_assign_load_p (SSA_NAME_DEF_STMT (value));
}

bool
has_unaligned_loads ()
{
#ifdef HAVE_movmisalignhi
  if (HAVE_movmisalignhi)
    return true;
#endif
  return !STRICT_ALIGNMENT
         && !targetm.slow_unaligned_access (HImode, BITS_PER_UNIT);
}

unsigned
count_uses (tree value)
{
  return TREE_CODE (value) == SSA_NAME ? num_imm_uses (value) : 1;
}

std::uint64_t
as_cost (tree constant)
{
  if (tree_fits_uhwi_p (constant))
    return tree_to_uhwi (constant);
  return tree_int_cst_sgn (constant) < 0 ? 0 : UINT64_MAX;
}

} // namespace peepx::rules
