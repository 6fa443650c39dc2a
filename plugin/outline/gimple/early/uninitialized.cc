#include "support/gcc.h"

#include "outline/gimple/early/uninitialized.h"
#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{
namespace
{

/* Whether CALL hands a visible function the address of a scalar that SET_BEFORE
   lacks.  Once inlined, the callee may set it on some paths only.  */
bool
passes_unset_scalar (gcall *call, const std::unordered_set<tree> &set_before)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!node || !node->definition || DECL_UNINLINABLE (callee))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree actual = gimple_call_arg (call, i);
        TREE_CODE (actual) == ADDR_EXPR)
      if (tree object = TREE_OPERAND (actual, 0);
          VAR_P (object) && auto_var_p (object)
          && is_gimple_reg_type (TREE_TYPE (object))
          && !set_before.count (object))
        return true;
  return false;
}

/* Whether NODE has a variable that holds a value on some paths only.  */
bool
has_partly_set_variable (cgraph_node *node)
{
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    {
      for (auto at = gsi_start_nonvirtual_phis (block); !gsi_end_p (at);
           gsi_next_nonvirtual_phi (&at))
        for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
          if (tree name = gimple_phi_arg_def (at.phi (), i);
              TREE_CODE (name) == SSA_NAME
              && ssa_undefined_value_p (name, false))
            return true;
      std::unordered_set<tree> set_before;
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        if (gimple *stmt = gsi_stmt (at); is_real (stmt))
          {
            if (auto *call = dyn_cast<gcall *> (stmt);
                call && passes_unset_scalar (call, set_before))
              return true;
            if (gimple_store_p (stmt))
              set_before.insert (gimple_get_lhs (stmt));
          }
    }
  return false;
}

} // namespace

function_set
may_decide_warnings ()
{
  function_set found;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (has_ssa_body (node) && !DECL_IN_SYSTEM_HEADER (node->decl)
        && has_partly_set_variable (node))
      found.insert (node);
  add_joined_functions (found);
  return found;
}

} // namespace peepx::outline
