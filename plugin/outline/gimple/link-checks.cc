#include "outline/gimple/link-checks.h"

#include "outline/gimple/layout.h"
#include "outline/gimple/needed-symbols.h"

namespace peepx::outline
{
namespace
{

using function_set = std::unordered_set<cgraph_node *>;

/* Whether any call of DECL that remains is reported.  */
bool
is_diagnosed (tree decl)
{
  return lookup_attribute ("error", DECL_ATTRIBUTES (decl))
         || lookup_attribute ("warning", DECL_ATTRIBUTES (decl));
}

bool
may_exist_nowhere (const symtab_node *symbol)
{
  tree decl = symbol->decl;
  return !symbol->definition && !DECL_WEAK (decl) && !DECL_ARTIFICIAL (decl)
         && !DECL_IN_SYSTEM_HEADER (decl) && !DECL_IS_UNDECLARED_BUILTIN (decl)
         && !(TREE_CODE (decl) == FUNCTION_DECL && fndecl_built_in_p (decl))
         && TREE_CODE (TREE_TYPE (decl)) != METHOD_TYPE;
}

/* Whether SYMBOL is called as the classic checks are, which test the optimizers
   to their limits: with no arguments and for no result.  */
bool
looks_like_check (symtab_node *symbol)
{
  auto *callee = dyn_cast<cgraph_node *> (symbol);
  gcall *call
      = callee && callee->callers ? callee->callers->call_stmt : nullptr;
  return call && gimple_call_num_args (call) == 0 && !gimple_call_lhs (call);
}

function_set
users_of (symtab_node *symbol)
{
  function_set users;
  if (auto *callee = dyn_cast<cgraph_node *> (symbol))
    for (cgraph_edge *call = callee->callers; call; call = call->next_caller)
      users.insert (call->caller);
  ipa_ref *ref;
  for (unsigned i = 0; symbol->iterate_referring (i, ref); i++)
    if (auto *user = dyn_cast<cgraph_node *> (ref->referring))
      users.insert (user);
  return users;
}

/* Adds to FOUND all that NEIGHBOURS leads to, step by step.  */
void
close_over (function_set &found,
            const std::function<function_set (cgraph_node *)> &neighbours)
{
  std::vector<cgraph_node *> pending (found.begin (), found.end ());
  while (!pending.empty ())
    {
      cgraph_node *node = pending.back ();
      pending.pop_back ();
      for (cgraph_node *next : neighbours (node))
        if (found.insert (next).second)
          pending.push_back (next);
    }
}

bool
is_opaque (const cgraph_node *node)
{
  return lookup_attribute ("noipa", DECL_ATTRIBUTES (node->decl));
}

/* Facts from its users matter if NODE can vanish into them.  */
function_set
deciding_users (cgraph_node *node)
{
  return is_always_emitted (node) ? function_set () : users_of (node);
}

function_set
visible_callees (cgraph_node *node)
{
  function_set callees;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (cgraph_node *callee = call->callee->function_symbol ();
        callee->definition && !is_opaque (callee))
      callees.insert (callee);
  return callees;
}

/* Adds to FOUND what inlining or cloning may join to them.  */
void
add_joined_functions (function_set &found)
{
  close_over (found, deciding_users);
  close_over (found, visible_callees);
}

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

std::unordered_set<cgraph_node *>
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

std::unordered_set<cgraph_node *>
may_decide_link_checks (phase when)
{
  function_set found;
  symbol_doubts doubts;
  symtab_node *symbol;
  FOR_EACH_SYMBOL (symbol)
  if (is_diagnosed (symbol->decl))
    found.merge (users_of (symbol));
  else if (may_exist_nowhere (symbol) && !users_of (symbol).empty ())
    doubts[symbol->decl] = when == phase::early && looks_like_check (symbol)
                               ? proof::unconditional_use
                               : proof::undecidable_path;
  remove_needed_symbols (doubts, when);
  for (const auto &[decl, wanted] : doubts)
    found.merge (users_of (symtab_node::get (decl)));
  add_joined_functions (found);
  return found;
}

} // namespace peepx::outline
