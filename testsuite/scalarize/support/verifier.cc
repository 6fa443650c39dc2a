/* A GCC plugin that checks what scalarize=all promises: at the end of GIMPLE, a
   vector does nothing but cross a boundary.  It shares no code with the pass.

   A boundary is a call, a return, an asm, a parameter or a volatile access, and
   with -fplugin-arg-verifier-whole-accesses any load or store.  A vector may be
   put together on its way to one and taken apart on its way from one.  With
   -fplugin-arg-verifier-no-subscripts no local vector may have a variable
   subscript, and with -fplugin-arg-verifier-no-builtins a call of a target
   builtin is no boundary.  */

#include <gcc-plugin.h>
#include <tree.h>
#include <basic-block.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <internal-fn.h>
#include <ssa.h>
#include <tree-pass.h>
#include <context.h>
#include <diagnostic-core.h>
#include <gimple-pretty-print.h>

int plugin_is_GPL_compatible;

namespace
{

bool whole_accesses, no_subscripts, no_builtins;

bool
is_vector (tree value)
{
  return value && TREE_TYPE (value) && VECTOR_TYPE_P (TREE_TYPE (value));
}

tree
find_vector_value (tree *operand, int *, void *)
{
  bool is_value
      = TREE_CODE (*operand) == SSA_NAME || TREE_CODE (*operand) == VECTOR_CST;
  return is_value && is_vector (*operand) ? *operand : NULL_TREE;
}

bool
is_boundary (gimple *stmt)
{
  if (auto *call = dyn_cast<gcall *> (stmt))
    {
      if (!gimple_call_internal_p (call))
        return !no_builtins || !gimple_call_builtin_p (call, BUILT_IN_MD);
      internal_fn function = gimple_call_internal_fn (call);
      return whole_accesses
             && (internal_load_fn_p (function)
                 || internal_store_fn_p (function));
    }
  if (!is_gimple_assign (stmt))
    return is_a<greturn *> (stmt) || is_a<gasm *> (stmt);
  return gimple_has_volatile_ops (stmt)
         || (whole_accesses && gimple_vuse (stmt));
}

/* Whether STMT only moves bits between vectors, and to or from scalars.  */
bool
is_transfer (gimple *stmt)
{
  /* GCC merges what goes to one return or call from several paths.  */
  if (is_a<gphi *> (stmt))
    return true;
  if (!is_gimple_assign (stmt) || gimple_vuse (stmt))
    return false;
  tree_code code = gimple_assign_rhs_code (stmt);
  return code == SSA_NAME || code == VECTOR_CST || code == CONSTRUCTOR
         || code == VIEW_CONVERT_EXPR || code == BIT_FIELD_REF;
}

bool
has_variable_subscript (gimple *, tree base, tree reference, void *)
{
  return DECL_P (base) && is_vector (base) && !is_global_var (base)
         && !TREE_ADDRESSABLE (base) && TREE_CODE (reference) == ARRAY_REF
         && !CONSTANT_CLASS_P (TREE_OPERAND (reference, 1));
}

void
refuse (gimple *stmt, const char *what)
{
  error_at (gimple_location (stmt), "verifier: %s", what);
  print_gimple_stmt (stderr, stmt, 2);
}

/* Whether the transfer STMT takes a vector that came from a boundary.  */
bool
comes_from_boundary (gimple *stmt)
{
  ssa_op_iter operands;
  tree name;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, operands, SSA_OP_USE)
    if (gimple *definition = SSA_NAME_DEF_STMT (name);
        is_vector (name)
        && (SSA_NAME_IS_DEFAULT_DEF (name) || is_boundary (definition)
            || (is_gimple_assign (definition)
                && comes_from_boundary (definition))))
      return true;
  return false;
}

void
verify (gimple *stmt)
{
  if (no_subscripts
      && walk_stmt_load_store_ops (stmt, nullptr, has_variable_subscript,
                                   has_variable_subscript))
    refuse (stmt, "a vector variable has a variable subscript");
  if (gimple_clobber_p (stmt) || is_boundary (stmt))
    return;
  bool makes_vector = is_vector (gimple_get_lhs (stmt));
  walk_stmt_info walk{};
  if (!makes_vector && !walk_gimple_op (stmt, find_vector_value, &walk))
    return;
  if (!is_transfer (stmt))
    refuse (stmt, "a vector operation is left");
  else if (!makes_vector && !comes_from_boundary (stmt))
    refuse (stmt, "a vector is put together only to be taken apart");
}

const pass_data description = { GIMPLE_PASS, "*verifier", OPTGROUP_NONE,
                                TV_NONE,     PROP_ssa,    0,
                                0,           0,           0 };

struct verifier : gimple_opt_pass
{
  verifier () : gimple_opt_pass (description, g) {}

  unsigned execute (function *fn) final
  {
    basic_block block;
    if (optimize)
      FOR_EACH_BB_FN (block, fn)
        for (gimple_stmt_iterator at = gsi_start_nondebug_bb (block);
             !gsi_end_p (at); gsi_next_nondebug (&at))
          verify (gsi_stmt (at));
    return 0;
  }
};

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  for (int i = 0; i < plugin->argc; i++)
    {
      whole_accesses |= strcmp (plugin->argv[i].key, "whole-accesses") == 0;
      no_subscripts |= strcmp (plugin->argv[i].key, "no-subscripts") == 0;
      no_builtins |= strcmp (plugin->argv[i].key, "no-builtins") == 0;
    }
  register_pass_info place
      = { new verifier, "isel", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr,
                     &place);
  return 0;
}
