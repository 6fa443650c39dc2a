#include "support/gcc.h"

#include "outline/gimple/rewrite/body-code.h"
#include "outline/gimple/rewrite/body.h"
#include "outline/gimple/rewrite/linkage.h"
#include "outline/gimple/legality/tail-chains.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

void
add_attribute (tree fndecl, const char *name, tree value = NULL_TREE)
{
  DECL_ATTRIBUTES (fndecl)
      = tree_cons (get_identifier (name), value, DECL_ATTRIBUTES (fndecl));
}

} // namespace

tree
build_body (const listing &code, const signature &interface, phase when,
            sharing::local_namer &names)
{
  const plan &chosen = interface.chosen;
  const linkage symbol = choose_linkage (code, interface, names);
  tree model = code.owner (chosen.starts[0]).node->decl;
  tree body = start_function (symbol.name, interface.return_type (),
                              interface.parameter_types (), model,
                              local_count (code[chosen.starts[0]].block));
  apply_linkage (symbol, body);
  TREE_THIS_VOLATILE (body) = chosen.exits.empty ();
  TREE_NOTHROW (body) = !chosen.may_throw;
  DECL_UNINLINABLE (body) = 1;
  /* It has no arrays to protect, and its statements are instrumented
     already.  */
  for (const char *name : { "noinline", "noclone", "no_stack_protector" })
    add_attribute (body, name);
  if (tree exempt = lookup_attribute ("no_sanitize", DECL_ATTRIBUTES (model)))
    add_attribute (body, "no_sanitize", TREE_VALUE (exempt));
  /* A tracer must not get into it: some of its callers may be exempt.  */
  if (flag_patchable_function_entry)
    add_attribute (body, "patchable_function_entry",
                   build_tree_list (NULL_TREE, integer_zero_node));
  if (chosen.has_inner_call)
    mark_inner_calls (body);

  const function_scope scope (body);
  /* Only a branch can carry a range check.  */
  if (const char *name = current_addressing ().short_call_attribute)
    TREE_TYPE (body) = build_type_attribute_variant (
        TREE_TYPE (body), build_tree_list (get_identifier (name), NULL_TREE));
  function *original = DECL_STRUCT_FUNCTION (model);
  /* The body joins the pipeline where its copies are.  */
  cfun->curr_properties = original->curr_properties;
  cfun->after_inlining = original->after_inlining;
  profile_status_for_fn (cfun)
      = std::min (profile_status_for_fn (original), PROFILE_GUESSED);
  build_body_code (code, interface);
  repair_function (when);
  finish_function ();
  return body;
}

void
repair_function (phase when)
{
  free_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming (cfun);
  cleanup_tree_cfg (TODO_update_ssa);
  /* No optimizer is left to find the sibling calls that the change has made
     possible.  */
  if (when == phase::late)
    {
      const std::unique_ptr<opt_pass> tail_calls (make_pass_tail_calls (g));
      /* It also turns a call of the function itself into a loop.  */
      if (tail_calls->gate (cfun) && tail_calls->execute (cfun))
        cleanup_tree_cfg (TODO_update_ssa);
    }
  free_dominance_info (CDI_DOMINATORS);
}

} // namespace peepx::outline
