#include "loops/generate/threads.h"

namespace peepx::loops
{
namespace
{

/* Room for a value of any scalar or complex type.  */
constexpr int slot_bytes = 32;

/* Calls NAME, which the program may not have declared.  Returns the result if
   that is a pointer.  */
tree
call_library (function_builder &out, const char *name, tree result,
              const std::vector<tree> &arguments)
{
  std::vector<tree> types;
  auto_vec<tree> values;
  for (tree argument : arguments)
    {
      tree type = TREE_TYPE (argument);
      types.push_back (POINTER_TYPE_P (type) ? ptr_type_node : type);
      values.safe_push (argument);
    }
  tree type = build_function_type_array (result, types.size (), types.data ());
  cgraph_node *callee = cgraph_node::get_for_asmname (get_identifier (name));
  if (!callee)
    callee = cgraph_node::get_create (build_fn_decl (name, type));
  gcall *call = gimple_build_call_vec (callee->decl, values);
  gimple_call_set_fntype (call, type);
  return out.call (call, POINTER_TYPE_P (result) ? result : NULL_TREE);
}

/* The address of errno, or null if the C library is not known.  */
tree
find_errno ([[maybe_unused]] function_builder &out)
{
#if defined OPTION_GLIBC && defined OPTION_MUSL
  if (OPTION_GLIBC || OPTION_MUSL)
    return call_library (out, "__errno_location", ptr_type_node, {});
#endif
  return NULL_TREE;
}

/* Programs built without -fopenmp often define omp_get_thread_num and its kin
   as stubs.  So a thread learns its place from its share of a long loop.  */
team_member
find_place (frame &worker)
{
  constexpr int iterations = 1 << 30;
  function_builder &out = worker.out;
  tree type = long_integer_type_node;
  auto number = [&] (int value) { return build_int_cst (type, value); };
  tree start = out.stack_buffer (slot_bytes);
  tree end = out.offset (start, TYPE_SIZE_UNIT (type));
  call_library (
      out, "GOMP_loop_static_start", boolean_type_node,
      { number (0), number (iterations), number (1), number (0), start, end });
  call_library (out, "GOMP_loop_end_nowait", void_type_node, {});
  auto load = [&] (tree at) {
    return out.convert (index_type (), out.read (buffer_memory (at, type)));
  };
  tree first = load (start), share = worker.subtract (load (end), first);
  auto in_shares = [&] (tree count) {
    tree half = worker.arithmetic (RSHIFT_EXPR, share, index_constant (1));
    return worker.arithmetic (TRUNC_DIV_EXPR, worker.add (count, half), share);
  };
  return { in_shares (first), in_shares (index_constant (iterations)) };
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

  function_builder out ("thread", { ptr_type_node }, here.trees.location);
  for (unsigned at = 0; at < values.size (); at++)
    *values[at] = out.read (slot (out.parameter (0), at));
  frame worker (here.model, here.trees, here.schedule, out, shared);
  body (worker, find_place (worker));
  tree entry = out.finish ();

  tree zero = build_zero_cst (unsigned_type_node);
  /* Asking for no threads gives the default number.  */
  tree threads
      = here.out.compute (COND_EXPR, unsigned_type_node, is_worth_a_team, zero,
                          build_one_cst (unsigned_type_node));
  /* The system calls with which libgomp waits for the team may set errno.  */
  tree error = find_errno (here.out);
  tree saved = error ? here.out.read (buffer_memory (error, integer_type_node))
                     : NULL_TREE;
  call_library (here.out, "GOMP_parallel", void_type_node,
                { build_fold_addr_expr (entry), message, threads, zero });
  if (error)
    here.out.write (buffer_memory (error, integer_type_node), saved);
}

} // namespace peepx::loops
