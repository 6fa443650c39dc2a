#include "loops/generate/threads.h"

namespace peepx::loops
{
namespace
{

/* Room for a value of any scalar or complex type.  */
constexpr int slot_bytes = 32;

/* Front ends declare libgomp's functions only under -fopenmp.  */
tree
library_function (const char *name, tree type)
{
  if (cgraph_node *known = cgraph_node::get_for_asmname (get_identifier (name)))
    return known->decl;
  tree decl = build_fn_decl (name, type);
  cgraph_node::get_create (decl);
  return decl;
}

tree
ask_team (function_builder &out, const char *question)
{
  tree type = build_function_type_list (integer_type_node, NULL_TREE);
  gcall *call = gimple_build_call (library_function (question, type), 0);
  gimple_call_set_fntype (call, type);
  return out.convert (index_type (), out.call (call, integer_type_node));
}

} // namespace

void
run_on_threads (frame &here, tree is_worth_a_team,
                const std::function<void (frame &, team_member)> &body)
{
  bindings shared = here.snapshot ();
  std::vector<tree *> values = shared.to_pass ();
  tree message = here.out.stack_buffer ((values.size () + 1) * slot_bytes);
  auto slot = [&] (tree start, unsigned at) {
    return buffer_memory (start, TREE_TYPE (*values[at]), at * slot_bytes);
  };
  for (unsigned at = 0; at < values.size (); at++)
    here.out.write (slot (message, at), *values[at]);

  function_builder out ("thread", { ptr_type_node }, here.model.location);
  for (unsigned at = 0; at < values.size (); at++)
    *values[at] = out.read (slot (out.parameter (0), at));
  frame worker (here.model, here.schedule, out, shared);
  body (worker, { ask_team (out, "omp_get_thread_num"),
                  ask_team (out, "omp_get_num_threads") });
  tree entry = out.finish ();

  tree type = build_function_type_list (void_type_node, ptr_type_node,
                                        ptr_type_node, unsigned_type_node,
                                        unsigned_type_node, NULL_TREE);
  tree zero = build_zero_cst (unsigned_type_node);
  /* Asking for no threads gives the default number.  */
  tree threads
      = here.out.compute (COND_EXPR, unsigned_type_node, is_worth_a_team, zero,
                          build_one_cst (unsigned_type_node));
  gcall *start = gimple_build_call (library_function ("GOMP_parallel", type), 4,
                                    build_fold_addr_expr (entry), message,
                                    threads, zero);
  gimple_call_set_fntype (start, type);
  here.out.call (start);
}

} // namespace peepx::loops
