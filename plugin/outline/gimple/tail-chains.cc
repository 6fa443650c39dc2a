#include "outline/gimple/tail-chains.h"

#include "outline/gimple/costs.h"
#include "outline/gimple/layout.h"

namespace peepx::outline
{
namespace
{

/* Whether STMT at most hands a result on.  */
bool
may_follow_sibling_call (gimple *stmt)
{
  return !is_real (stmt) || is_a<greturn *> (stmt)
         || gimple_assign_copy_p (stmt) || gimple_assign_cast_p (stmt);
}

/* Whether CALL may give FN its result.  */
bool
may_give_result (gcall *call, function *fn)
{
  return gimple_call_lhs (call)
         || VOID_TYPE_P (TREE_TYPE (DECL_RESULT (fn->decl)));
}

/* Whether CALL, of a function that cannot be seen, looks like threaded code:
   CALLER hands its state to another of its own kind.  */
bool
hands_state_on (gcall *call, tree caller)
{
  if (!types_compatible_p (gimple_call_fntype (call), TREE_TYPE (caller)))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (!CONSTANT_CLASS_P (gimple_call_arg (call, i)))
      return true;
  return false;
}

/* The calls after which FN only returns.  */
std::vector<gcall *>
final_calls (function *fn)
{
  std::vector<gcall *> found;
  std::vector<basic_block> waiting = { EXIT_BLOCK_PTR_FOR_FN (fn) };
  while (!waiting.empty ())
    {
      basic_block later = waiting.back ();
      waiting.pop_back ();
      for (edge arc : later->preds)
        {
          if (!single_succ_p (arc->src))
            continue;
          auto at = gsi_last_bb (arc->src);
          while (!gsi_end_p (at) && may_follow_sibling_call (gsi_stmt (at)))
            gsi_prev (&at);
          if (gsi_end_p (at))
            waiting.push_back (arc->src);
          else if (auto *call = dyn_cast<gcall *> (gsi_stmt (at));
                   call && may_give_result (call, fn))
            found.push_back (call);
        }
    }
  return found;
}

} // namespace

std::unordered_set<gimple *>
tail_chains::links_here ()
{
  constexpr unsigned max_depth = 32;
  std::unordered_set<gimple *> links;
  if (flag_optimize_sibling_calls)
    for (gcall *call : final_calls (cfun))
      if ((!cfun->after_inlining || gimple_call_tail_p (call))
          && !ends_chain (call, cfun->decl, max_depth))
        links.insert (call);
  return links;
}

bool
tail_chains::ends_chain (gcall *call, tree caller, unsigned depth)
{
  tree callee = gimple_call_fndecl (call);
  if (gimple_call_internal_p (call) || (callee && fndecl_built_in_p (callee)))
    return true;
  if (!callee || depth == 0)
    return false;
  cgraph_node *node = cgraph_node::get (callee);
  if (!node || !has_ssa_body (node = node->function_symbol ()))
    return !hands_state_on (call, caller);
  /* A cycle meets the entry before it is settled.  */
  if (auto [known, is_new] = m_ends.emplace (node->decl, false); !is_new)
    return known->second;
  const std::vector<gcall *> next = final_calls (node->get_fun ());
  const bool ends = std::all_of (next.begin (), next.end (), [&] (gcall *each) {
    return ends_chain (each, node->decl, depth - 1);
  });
  return m_ends[node->decl] = ends;
}

unsigned
most_registers_for (tree type)
{
  const unsigned words = CEIL (int_size_in_bytes (type), UNITS_PER_WORD);
  return words + (words > 1);
}

bool
has_register_arguments (gcall *call)
{
  unsigned registers = 0;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    registers += most_registers_for (TREE_TYPE (gimple_call_arg (call, i)));
  return registers <= current_target_costs ().argument_registers;
}

} // namespace peepx::outline
