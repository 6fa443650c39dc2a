#include "loops/generate/function/declaration.h"

#include "support/new-function.h"

namespace peepx::loops
{
namespace
{

constexpr char generated_attribute[] = "peepx loops";

/* Takes out of OPTS what is slow on deep nests and finds nothing in ours.  The
   scheduler has separated their cases and hoisted what it could, and only a few
   of their many loops are hot.  */
void
spare_compile_time (gcc_options &opts)
{
  opts.x_flag_tree_pre = opts.x_flag_code_hoisting = 0;
  opts.x_flag_thread_jumps = 0;
  opts.x_flag_gcse = opts.x_flag_gcse_after_reload = 0;
  opts.x_flag_rerun_cse_after_loop = 0;
  opts.x_param_ira_max_loops_num
      = std::min (opts.x_param_ira_max_loops_num, 12);
}

/* The options of MODEL, less the loop passes that would redo or undo the
   schedule.  Loop distribution would also bring calls of memset and memcpy.  */
tree
options_for_scheduled_code (tree model)
{
  gcc_options opts = global_options, set = global_options_set;
  cl_optimization_restore (&opts, &set, opts_for_fn (model));
  opts.x_flag_tree_loop_distribute_patterns = 0;
  opts.x_flag_tree_loop_distribution = 0;
  opts.x_flag_loop_interchange = 0;
  opts.x_flag_loop_nest_optimize = 0;
  opts.x_flag_tree_parallelize_loops = 1;
  opts.x_flag_split_loops = 0;
  opts.x_flag_split_paths = 0;
  opts.x_flag_unroll_jam = 0;
  opts.x_flag_version_loops_for_strides = 0;
  /* It would pack the separate sums of a tile of scalars into vectors.  */
  opts.x_flag_tree_slp_vectorize = 0;
  /* A cold part would go to another section than the caller's.  */
  opts.x_flag_reorder_blocks_and_partition = 0;
  /* The pool must need no libatomic.  */
  opts.x_flag_inline_atomics = 1;
  /* Register tiles have enough sums in flight to hide any latency.  */
  opts.x_param_avoid_fma_max_bits = 0;
  spare_compile_time (opts);
  return build_optimization_node (&opts, &set);
}

/* The attributes of MODEL that say how its body is compiled.  `retain' is a
   flag of the section, which the two will share.  */
tree
inherited_attributes (tree model)
{
  tree list = build_tree_list (get_identifier (generated_attribute), NULL_TREE);
  /* No buffer of ours is filled from input, and a canary needs the library.  */
  if (opt_for_fn (model, flag_stack_protect) != SPCT_FLAG_ALL)
    list = tree_cons (get_identifier ("no_stack_protector"), NULL_TREE, list);
  for (const char *name :
       { "target", "no_sanitize", "no_sanitize_coverage", "no_stack_protector",
         "no_split_stack", "zero_call_used_regs", "function_return",
         "indirect_branch", "patchable_function_entry", "retain" })
    if (tree found = lookup_attribute (name, DECL_ATTRIBUTES (model)))
      list = tree_cons (TREE_PURPOSE (found), TREE_VALUE (found), list);
  return list;
}

/* By default AArch64 leaves atomic operations to functions of libgcc.  */
void
keep_atomics_inline ([[maybe_unused]] tree decl)
{
#ifdef TARGET_OUTLINE_ATOMICS
  if (!TARGET_OUTLINE_ATOMICS)
    return;
  /* The global options are those of the model, which is current.  */
  const auto setting = std::exchange (aarch64_flag_outline_atomics, 0);
  DECL_FUNCTION_SPECIFIC_TARGET (decl)
      = build_target_option_node (&global_options, &global_options_set);
  aarch64_flag_outline_atomics = setting;
#endif
}

} // namespace

tree
declare_function (tree model, const char *suffix, tree result_type,
                  std::vector<tree> types, location_t where)
{
  tree name = clone_function_name_numbered (model, suffix);
  tree decl = build_decl (
      where, FUNCTION_DECL, name,
      build_function_type_array (result_type, types.size (), types.data ()));
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = TREE_USED (decl) = TREE_NOTHROW (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_UNINLINABLE (decl) = 1;
  /* To a tracer, the time still belongs to MODEL.  */
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (decl) = 1;
  DECL_NO_LIMIT_STACK (decl) = DECL_NO_LIMIT_STACK (model);
  DECL_ATTRIBUTES (decl) = inherited_attributes (model);
  DECL_FUNCTION_SPECIFIC_TARGET (decl) = DECL_FUNCTION_SPECIFIC_TARGET (model);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl)
      = options_for_scheduled_code (model);
  keep_atomics_inline (decl);

  DECL_RESULT (decl) = build_decl (where, RESULT_DECL, NULL_TREE, result_type);
  DECL_ARTIFICIAL (DECL_RESULT (decl)) = 1;
  DECL_IGNORED_P (DECL_RESULT (decl)) = 1;
  DECL_CONTEXT (DECL_RESULT (decl)) = decl;

  tree *link = &DECL_ARGUMENTS (decl);
  for (tree type : types)
    {
      *link = build_decl (where, PARM_DECL, NULL_TREE, type);
      DECL_ARTIFICIAL (*link) = DECL_IGNORED_P (*link) = TREE_USED (*link) = 1;
      DECL_ARG_TYPE (*link) = type;
      DECL_CONTEXT (*link) = decl;
      link = &DECL_CHAIN (*link);
    }
  return decl;
}

bool
is_generated (tree fndecl)
{
  return lookup_attribute (generated_attribute, DECL_ATTRIBUTES (fndecl));
}

void
add_function (tree fndecl)
{
  const function_scope inside (fndecl);
  cgraph_node::add_new_function (fndecl, true);
  cgraph_edge::rebuild_edges ();
}

} // namespace peepx::loops
