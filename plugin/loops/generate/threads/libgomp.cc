#include "loops/generate/threads/libgomp.h"

#include "loops/generate/function/declaration.h"
#include "loops/generate/library.h"

namespace peepx::loops
{
namespace
{

tree
process_id (function_builder &out)
{
  return call_library (out, "getpid", integer_type_node, {});
}

/* A variable that holds the id of the process that loaded this unit.  Its
   constructor runs before any of the user's.  */
tree
first_process_id (location_t where)
{
  tree name = get_identifier ("peepx.first_process");
  if (varpool_node *known = varpool_node::get_for_asmname (name))
    return known->decl;
  tree decl = build_decl (BUILTINS_LOCATION, VAR_DECL, name, integer_type_node);
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  varpool_node::finalize_decl (decl);

  function_builder out ("start", void_type_node, {}, where);
  out.store (decl, process_id (out));
  tree constructor = out.finish ();
  DECL_STATIC_CONSTRUCTOR (constructor) = 1;
  decl_init_priority_insert (constructor, MAX_RESERVED_INIT_PRIORITY);
  add_function (constructor);
  return decl;
}

/* The size of team to ask for, where 0 means the default.  The child of a fork
   has none of the threads that libgomp keeps, whoever started them, and would
   wait for them for ever.  A team of one does not.  */
tree
team_size (function_builder &out, location_t where, tree is_worth_a_team)
{
  tree size = out.variable (unsigned_type_node);
  out.store (size, build_one_cst (unsigned_type_node));
  /* getpid is a system call, which small sizes are spared.  */
  out.branch (is_worth_a_team, [&] {
    tree first = out.assign (first_process_id (where));
    tree is_child = out.compare (NE_EXPR, process_id (out), first);
    out.store (size, out.convert (unsigned_type_node, is_child));
  });
  return out.assign (size);
}

} // namespace

/* Programs built without -fopenmp often define omp_get_thread_num and its kin
   as stubs.  So a thread learns its number from its share of a long loop:
   of 4 threads, the one whose quarter starts half way is number 2.  */
team_member
identify_member (function_builder &out)
{
  constexpr int iterations = 1 << 30;
  tree type = long_integer_type_node;
  auto number = [&] (int value) { return build_int_cst (type, value); };
  tree start
      = out.stack_buffer (2 * int_size_in_bytes (type), TYPE_ALIGN_UNIT (type));
  tree end = out.offset (start, TYPE_SIZE_UNIT (type));
  call_library (
      out, "GOMP_loop_static_start", boolean_type_node,
      { number (0), number (iterations), number (1), number (0), start, end });
  call_library (out, "GOMP_loop_end_nowait", void_type_node, {});
  auto load = [&] (tree at) {
    return out.convert (index_type (), out.assign (buffer_memory (at, type)));
  };
  tree first = load (start), share = out.difference (load (end), first);
  /* Shares differ by one iteration, so this rounds to the nearest.  */
  auto in_shares = [&] (tree count) {
    tree half = out.arithmetic (RSHIFT_EXPR, share, index_constant (1));
    return out.fold (TRUNC_DIV_EXPR, index_type (), out.sum (count, half),
                     share);
  };
  return { in_shares (first), in_shares (index_constant (iterations)) };
}

void
start_team (function_builder &out, location_t where, tree entry, tree data,
            tree is_worth_a_team)
{
  tree threads = team_size (out, where, is_worth_a_team);
  /* The system calls with which libgomp waits for the team may set errno.  */
  keeping_errno (out, [&] {
    call_library (out, "GOMP_parallel", void_type_node,
                  { build_fold_addr_expr (entry), data, threads,
                    build_zero_cst (unsigned_type_node) });
  });
}

} // namespace peepx::loops
