#include "scalarize/finish/trial-expansion.h"

#include "scalarize/model/definitions.h"

#include <dojump.h>

namespace peepx::scalarize
{

namespace
{

/* A register to put in VALUE's place in a trial expansion.  */
tree
in_register (tree value)
{
  return make_tree (TREE_TYPE (value),
                    gen_reg_rtx (TYPE_MODE (TREE_TYPE (value))));
}

/* An integer constant stays, since it decides which instructions will do:
   x < 0 is a shift everywhere.  */
tree
on_trial (const comparison &test)
{
  return build2 (test.code, boolean_type_node, in_register (test.a),
                 TREE_CODE (test.b) == INTEGER_CST ? test.b
                                                   : in_register (test.b));
}

/* Whether GCC's code for EXPRESSION has a jump.  No table can tell, because the
   back end's expanders may fail for some modes, conditions or tunings.  So this
   expands it and throws the result away, as ivopts does to price an address. */
bool
expands_to_jump (tree expression)
{
  start_sequence ();
  expand_normal (expression);
  do_pending_stack_adjust ();
  rtx_insn *insn = get_insns ();
  end_sequence ();
  while (insn && !JUMP_P (insn))
    insn = NEXT_INSN (insn);
  return insn;
}

/* The library routine that compares such values has branches of its own.  */
bool
is_soft_float (tree type)
{
  return SCALAR_FLOAT_TYPE_P (type) && !have_insn_for (PLUS, TYPE_MODE (type));
}

} // namespace

bool
is_maskable (tree type)
{
  if (SCALAR_FLOAT_TYPE_P (type))
    return is_plain_scalar (type) && !scalar_floats_are_inexact ();
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && SCALAR_INT_MODE_P (TYPE_MODE (type));
}

std::optional<comparison>
comparison_in (gassign *stmt)
{
  if (!stmt || TREE_CODE_CLASS (gimple_assign_rhs_code (stmt)) != tcc_comparison
      || !is_maskable (TREE_TYPE (gimple_assign_rhs1 (stmt))))
    return std::nullopt;
  return comparison{ gimple_assign_rhs_code (stmt), gimple_assign_rhs1 (stmt),
                     gimple_assign_rhs2 (stmt) };
}

std::optional<comparison>
comparison_behind (tree condition)
{
  if (!COMPARISON_CLASS_P (condition))
    return comparison_in (assignment_of (condition));
  return comparison{ TREE_CODE (condition), TREE_OPERAND (condition, 0),
                     TREE_OPERAND (condition, 1) };
}

bool
comparison_jumps (const comparison &test)
{
  return !is_soft_float (TREE_TYPE (test.a))
         && expands_to_jump (on_trial (test));
}

/* The expander may see the comparison or only its result, depending on what
   else uses that, so both are tried.  */
bool
select_jumps (gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt);
  auto jumps_on = [&] (tree condition) {
    return expands_to_jump (build3 (COND_EXPR, TREE_TYPE (result), condition,
                                    in_register (result),
                                    in_register (result)));
  };
  tree condition = gimple_assign_rhs1 (stmt);
  if (std::optional<comparison> test = comparison_behind (condition))
    {
      if (!is_maskable (TREE_TYPE (test->a)))
        return false;
      if (is_soft_float (TREE_TYPE (test->a)) || jumps_on (on_trial (*test)))
        return true;
    }
  return !COMPARISON_CLASS_P (condition) && jumps_on (in_register (condition));
}

bool
arithmetic_jumps (gassign *stmt)
{
  tree a = gimple_assign_rhs1 (stmt), b = gimple_assign_rhs2 (stmt);
  tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  return is_soft_float (type)
         || expands_to_jump (
             b ? build2 (code, type, in_register (a), in_register (b))
               : build1 (code, type, in_register (a)));
}

bool
has_conditional_move ()
{
  tree word = build_zero_cst (signed_type (BITS_PER_WORD));
  return !expands_to_jump (build3 (COND_EXPR, TREE_TYPE (word),
                                   on_trial ({ NE_EXPR, word, word }),
                                   in_register (word), in_register (word)));
}

} // namespace peepx::scalarize
