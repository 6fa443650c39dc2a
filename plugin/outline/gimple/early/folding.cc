#include "support/gcc.h"

#include <ipa-utils.h>

#include "outline/gimple/early/folding.h"
#include "outline/gimple/legality/calls.h"

namespace peepx::outline
{
namespace
{

bool is_computed_from_constants (tree operand, unsigned depth);

/* Whether inlining or cloning may give PARAMETER a constant value.  */
bool
may_be_passed_constant (tree parameter, unsigned depth)
{
  constexpr unsigned max_callers = 8;
  tree fndecl = DECL_CONTEXT (parameter);
  if (DECL_DECLARED_INLINE_P (fndecl))
    return true;
  if (TREE_PUBLIC (fndecl))
    return false;
  unsigned index = 0, callers = 0;
  for (tree each = DECL_ARGUMENTS (fndecl); each && each != parameter;
       each = DECL_CHAIN (each))
    index++;
  for (cgraph_edge *call = cgraph_node::get (fndecl)->callers; call;
       call = call->next_caller)
    if (++callers > max_callers || depth < 2 || !call->call_stmt
        || index >= gimple_call_num_args (call->call_stmt)
        || is_computed_from_constants (gimple_call_arg (call->call_stmt, index),
                                       depth - 2))
      return true;
  return false;
}

/* Whether constant propagation will find OPERAND constant within DEPTH steps.
 */
bool
is_computed_from_constants (tree operand, unsigned depth)
{
  if (TREE_CODE (operand) != SSA_NAME)
    return is_gimple_min_invariant (operand);
  if (SSA_NAME_IS_DEFAULT_DEF (operand))
    return TREE_CODE (SSA_NAME_VAR (operand)) == PARM_DECL
           && may_be_passed_constant (SSA_NAME_VAR (operand), depth);
  gimple *definition = SSA_NAME_DEF_STMT (operand);
  if (depth == 0 || !is_gimple_assign (definition))
    return false;
  if (gimple_assign_load_p (definition))
    return may_fold_away (definition);
  for (unsigned i = 1; i < gimple_num_ops (definition); i++)
    if (!is_computed_from_constants (gimple_op (definition, i), depth - 1))
      return false;
  return true;
}

} // namespace

bool
may_fold_away (gimple *stmt)
{
  constexpr unsigned depth = 6;
  if (auto *cond = dyn_cast<gcond *> (stmt))
    return is_computed_from_constants (gimple_cond_lhs (cond), depth)
           && is_computed_from_constants (gimple_cond_rhs (cond), depth);
  if (auto *multiway = dyn_cast<gswitch *> (stmt))
    return is_computed_from_constants (gimple_switch_index (multiway), depth);
  if (gimple_assign_load_p (stmt))
    {
      tree object = get_base_address (gimple_assign_rhs1 (stmt));
      /* Inlining may turn a local variable into a name with a known value.  */
      if (auto_var_p (object) && ZERO_SSA_OPERANDS (stmt, SSA_OP_USE))
        return !gimple_has_volatile_ops (stmt);
      return VAR_P (object) && TREE_READONLY (object) && DECL_INITIAL (object);
    }
  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  return callee && DECL_DECLARED_INLINE_P (callee)
         && !DECL_UNINLINABLE (callee);
}

bool
may_yet_become_cheaper (gimple *stmt)
{
  if (auto *call = dyn_cast<gcall *> (stmt))
    {
      tree callee = gimple_call_fndecl (call);
      return callee
             && (recursive_call_p (cfun->decl, callee)
                 || (fndecl_built_in_p (callee)
                     && has_constant_arguments (callee)));
    }
  auto *assign = dyn_cast<gassign *> (stmt);
  return assign
         && (divides_by_library (assign)
             || !is_gimple_reg_type (TREE_TYPE (gimple_assign_lhs (assign))));
}

} // namespace peepx::outline
