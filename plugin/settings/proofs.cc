#include "settings/proofs.h"

#include "support/new-function.h"

namespace peepx::settings
{
namespace
{

bool
merges_unset_value (const gphi *phi)
{
  for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
    if (tree name = gimple_phi_arg_def (phi, i);
        TREE_CODE (name) == SSA_NAME && ssa_undefined_value_p (name, false))
      return true;
  return false;
}

/* The classic assertion calls an undefined function with no arguments and for
   no result.  */
bool
may_be_assertion (const gcall *call, tree callee)
{
  if (lookup_attribute ("error", DECL_ATTRIBUTES (callee))
      || lookup_attribute ("warning", DECL_ATTRIBUTES (callee)))
    return true;
  const cgraph_node *node = cgraph_node::get (callee);
  return gimple_call_num_args (call) == 0 && !gimple_call_lhs (call)
         && !fndecl_built_in_p (callee) && !DECL_IN_SYSTEM_HEADER (callee)
         && !(node && (node->definition || node->in_other_partition));
}

/* Whether an operand of STMT must yet be shown to be a constant.  */
bool
awaits_constant (const gasm *stmt)
{
  for (unsigned i = 0; i < gimple_asm_ninputs (stmt); i++)
    if (tree input = gimple_asm_input_op (stmt, i);
        TREE_CODE (TREE_VALUE (input)) == SSA_NAME
        && !strpbrk (TREE_STRING_POINTER (TREE_VALUE (TREE_PURPOSE (input))),
                     "rgm0123456789"))
      return true;
  return false;
}

/* Whether jump threading may do away with STMT, for which Thumb-1 would
   otherwise call the library.  */
bool
may_be_threaded (const gswitch *stmt)
{
  tree index = gimple_switch_index (stmt);
  while (TREE_CODE (index) == SSA_NAME
         && gimple_assign_cast_p (SSA_NAME_DEF_STMT (index)))
    index = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (index));
  return TREE_CODE (index) == SSA_NAME
         && is_a<gphi *> (SSA_NAME_DEF_STMT (index));
}

bool
rests_on_proof (const gimple *stmt)
{
  if (const auto *assembly = dyn_cast<const gasm *> (stmt))
    return awaits_constant (assembly);
  if (const auto *choice = dyn_cast<const gswitch *> (stmt))
    return may_be_threaded (choice);
  const auto *call = dyn_cast<const gcall *> (stmt);
  tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
  /* Many of a target's built-ins take only constants.  */
  return callee
         && (fndecl_built_in_p (callee, BUILT_IN_CONSTANT_P)
             || fndecl_built_in_p (callee, BUILT_IN_MD)
             || may_be_assertion (call, callee));
}

} // namespace

bool
needs_all_proofs (function *fn)
{
  /* It may lie in RAM, where a lost constant could mean a call of libgcc.  */
  if (chosen_section (cgraph_node::get (fn->decl)))
    return true;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      for (auto at = gsi_start_nonvirtual_phis (block); !gsi_end_p (at);
           gsi_next_nonvirtual_phi (&at))
        if (merges_unset_value (at.phi ()))
          return true;
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        if (rests_on_proof (gsi_stmt (at)))
          return true;
    }
  return false;
}

} // namespace peepx::settings
