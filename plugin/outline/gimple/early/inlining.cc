#include "support/gcc.h"

#include "outline/gimple/early/inlining.h"
#include "outline/sharing/eligibility.h"
#include "support/gate.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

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

/* What NODE may learn from: the callees that can be inlined or analyzed.  */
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

void
add_joined_functions (function_set &found)
{
  close_over (found, deciding_users);
  close_over (found, visible_callees);
}

bool
is_always_emitted (cgraph_node *node)
{
  return lookup_attribute ("noipa", DECL_ATTRIBUTES (node->decl))
         || !node->can_remove_if_no_direct_calls_and_refs_p ();
}

std::unordered_set<symtab_node *>
inlinable_into_exempt_code ()
{
  std::unordered_set<symtab_node *> reached;
  std::vector<symtab_node *> pending;
  auto reach = [&] (symtab_node *symbol) {
    if ((VAR_P (symbol->decl) || !DECL_UNINLINABLE (symbol->decl))
        && reached.insert (symbol).second)
      pending.push_back (symbol);
  };
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (exempted (pass_id::outline_early, node->decl) || chosen_section (node)
        || sharing::refusal_to_share (node->decl))
      pending.push_back (node);
    else if (flag_lto && (TREE_PUBLIC (node->decl) || node->address_taken))
      reach (node);
  while (!pending.empty ())
    {
      symtab_node *user = pending.back ();
      pending.pop_back ();
      if (auto *caller = dyn_cast<cgraph_node *> (user))
        for (cgraph_edge *call = caller->callees; call;
             call = call->next_callee)
          reach (call->callee->function_symbol ());
      ipa_ref *ref;
      for (unsigned i = 0; user->iterate_reference (i, ref); i++)
        reach (ref->referred);
    }
  return reached;
}

} // namespace peepx::outline
