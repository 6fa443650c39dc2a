#include "outline/gimple/link-checks.h"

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

} // namespace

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
  close_over (found, deciding_users);
  close_over (found, visible_callees);
  return found;
}

} // namespace peepx::outline
