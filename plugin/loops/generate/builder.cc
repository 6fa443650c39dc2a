#include "loops/generate/builder.h"

#include "loops/target.h"
#include "support/new-function.h"

namespace peepx::loops
{
namespace
{

constexpr char generated_attribute[] = "peepx loops";

/* The options of MODEL, less the loop passes that would redo or undo the
   schedule.  */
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
  opts.x_flag_tree_slp_vectorize = 0;
  /* A cold part would go to another section than the caller's.  */
  opts.x_flag_reorder_blocks_and_partition = 0;
  opts.x_flag_inline_atomics = 1;
  /* Register tiles have enough sums in flight to hide any latency.  */
  opts.x_param_avoid_fma_max_bits = 0;
  return build_optimization_node (&opts, &set);
}

/* The attributes of MODEL that say how its body is compiled.  */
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
  const auto setting = std::exchange (aarch64_flag_outline_atomics, 0);
  DECL_FUNCTION_SPECIFIC_TARGET (decl)
      = build_target_option_node (&global_options, &global_options_set);
  aarch64_flag_outline_atomics = setting;
#endif
}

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

/* Guessed trip counts tell the register allocator which loops matter.  */
profile_probability
repeat_probability (loop_kind kind)
{
  int trips = kind == loop_kind::hot           ? 200
              : kind == loop_kind::independent ? 50
              : kind == loop_kind::brief       ? 3
                                               : 8;
  return profile_probability::guessed_always ().apply_scale (trips - 1, trips);
}

/* Whether CODE is a quiet comparison of values of TYPE, which are vectors or
   which GCC's vectorizer could put in vectors.  */
bool
may_signal_in_vectors (tree_code code, tree type)
{
  const bool is_quiet = code == UNLT_EXPR || code == UNLE_EXPR
                        || code == UNGT_EXPR || code == UNGE_EXPR
                        || code == UNEQ_EXPR;
  return is_quiet && flag_trapping_math && HONOR_NANS (type)
         && (VECTOR_TYPE_P (type) || !vector_widths (type).empty ());
}

void
connect (basic_block from, basic_block to, int flags,
         profile_probability probability = profile_probability::always ())
{
  make_edge (from, to, flags)->probability = probability;
}

} // namespace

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

function_builder::function_builder (const char *suffix, tree result_type,
                                    const std::vector<tree> &types,
                                    location_t where)
    : m_outer_decl (current_function_decl)
{
  set_location (where);
  m_decl
      = declare_function (m_outer_decl, suffix, result_type, types, m_location);
  cgraph_node::get_create (m_decl);

  push_cfun (nullptr);
  m_block = init_lowered_empty_function (
      m_decl, true, profile_count::from_gcov_type (1).guessed_local ());
  remove_edge (single_succ_edge (m_block));
  TREE_USED (DECL_INITIAL (m_decl)) = 1;
  cfun->function_start_locus = cfun->function_end_locus = m_location;
  cfun->after_inlining = true;
  cfun->last_clique = array_clique;
  for (tree p = DECL_ARGUMENTS (m_decl); p; p = DECL_CHAIN (p))
    m_parameters.push_back (p);
}

tree
function_builder::finish (tree result)
{
  append (gimple_build_return (result));
  connect (m_block, EXIT_BLOCK_PTR_FOR_FN (cfun), 0);

  FILE *dump = dump_file;
  set_dump_file (nullptr);
  loops_state_set (LOOPS_NEED_FIXUP);
  calculate_dominance_info (CDI_DOMINATORS);
  fix_loop_structure (nullptr);
  annotate_loops ();
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  profile_status_for_fn (cfun) = PROFILE_GUESSED;
  rebuild_frequencies ();
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);

  set_dump_file (dump);
  pop_cfun ();
  return m_decl;
}

void
function_builder::annotate_loops ()
{
  for (auto [header, kind, lanes, is_open, is_scalar] : m_headers)
    {
      class loop *loop = header->loop_father;
      loop->simdlen = lanes;
      if (kind == loop_kind::independent)
        loop->safelen = INT_MAX;
      else if (kind != loop_kind::plain)
        loop->dont_vectorize = true;
      loop->dont_vectorize |= is_scalar;
      if (kind == loop_kind::brief)
        loop->unroll = 1;
    }
}

void
function_builder::set_location (location_t where)
{
  if (LOCATION_LOCUS (where) > BUILTINS_LOCATION)
    m_location = LOCATION_LOCUS (where);
}

void
function_builder::append (gimple_seq statements)
{
  for (auto at = gsi_start (statements); !gsi_end_p (at); gsi_next (&at))
    gimple_set_location (gsi_stmt (at), m_location);
  gimple_stmt_iterator end = gsi_last_bb (m_block);
  gsi_insert_seq_after (&end, statements, GSI_NEW_STMT);
}

basic_block
function_builder::new_block ()
{
  basic_block block = create_empty_bb (EXIT_BLOCK_PTR_FOR_FN (cfun)->prev_bb);
  block->count = ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  add_bb_to_loop (block, current_loops->tree_root);
  return block;
}

tree
function_builder::parameter (unsigned position)
{
  return get_or_create_ssa_default_def (cfun, m_parameters[position]);
}

tree
function_builder::variable (tree type)
{
  return create_tmp_reg (type);
}

tree
function_builder::read (tree place)
{
  tree value = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (place)));
  append (gimple_build_assign (value, place));
  return value;
}

void
function_builder::write (tree place, tree value)
{
  append (gimple_build_assign (place, value));
}

tree
function_builder::stack_buffer (unsigned bytes, unsigned alignment)
{
  tree buffer = create_tmp_var (build_array_type_nelts (char_type_node, bytes),
                                "scratch");
  TREE_ADDRESSABLE (buffer) = 1;
  SET_DECL_ALIGN (buffer, alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (buffer) = 1;
  return build_fold_addr_expr (buffer);
}

tree
function_builder::compute (tree_code code, tree type, tree a, tree b, tree c)
{
  gimple_seq statements = nullptr;
  tree result = c   ? gimple_build (&statements, code, type, a, b, c)
                : b ? gimple_build (&statements, code, type, a, b)
                    : gimple_build (&statements, code, type, a);
  append (statements);
  return result;
}

/* VALUE, or zero where IS_UNORDERED.  A selection between scalars could become
   a branch.  */
tree
function_builder::without_nans (tree value, tree is_unordered)
{
  tree type = TREE_TYPE (value);
  if (VECTOR_TYPE_P (type))
    return apply (VEC_COND_EXPR, type,
                  { is_unordered, build_zero_cst (type), value });
  tree bits
      = build_nonstandard_integer_type (tree_to_uhwi (TYPE_SIZE (type)), true);
  tree mask = compute (MINUS_EXPR, bits, convert (bits, is_unordered),
                       build_one_cst (bits));
  tree kept = compute (BIT_AND_EXPR, bits,
                       compute (VIEW_CONVERT_EXPR, bits, value), mask);
  return compute (VIEW_CONVERT_EXPR, type, kept);
}

/* For vectors, GCC expands a quiet comparison such as `isgreater' into an
   instruction that raises FE_INVALID on a NaN.  Only UNORDERED_EXPR stays
   quiet, so it goes first and the comparison sees no NaN.  */
tree
function_builder::compare_quietly (tree_code code, tree type, tree a, tree b)
{
  tree is_unordered = apply (UNORDERED_EXPR, type, { a, b });
  a = without_nans (a, is_unordered);
  b = without_nans (b, is_unordered);
  tree holds = make_ssa_name (type);
  append (gimple_build_assign (holds, code, a, b));
  return apply (BIT_IOR_EXPR, type, { is_unordered, holds });
}

tree
function_builder::apply (tree_code code, tree type,
                         const std::vector<tree> &operands)
{
  if (may_signal_in_vectors (code, TREE_TYPE (operands[0])))
    return compare_quietly (code, TYPE_MAIN_VARIANT (type), operands[0],
                            operands[1]);
  tree result = make_ssa_name (TYPE_MAIN_VARIANT (type));
  auto operand = [&] (std::size_t at) {
    return at < operands.size () ? operands[at] : NULL_TREE;
  };
  if (get_gimple_rhs_class (code) == GIMPLE_SINGLE_RHS)
    append (
        gimple_build_assign (result, fold_build1 (code, type, operand (0))));
  else
    append (gimple_build_assign (result, code, operand (0), operand (1),
                                 operand (2)));
  return result;
}

tree
function_builder::convert (tree type, tree value)
{
  if (useless_type_conversion_p (type, TREE_TYPE (value)))
    return value;
  return compute (VECTOR_TYPE_P (type) ? VIEW_CONVERT_EXPR : NOP_EXPR, type,
                  value);
}

tree
function_builder::splat (tree vector_type, tree value)
{
  gimple_seq statements = nullptr;
  tree result = gimple_build_vector_from_val (
      &statements, vector_type, convert (TREE_TYPE (vector_type), value));
  append (statements);
  return result;
}

tree
function_builder::vector_from (tree vector_type, const std::vector<tree> &lanes)
{
  tree_vector_builder elements (vector_type, lanes.size (), 1);
  for (tree lane : lanes)
    elements.quick_push (convert (TREE_TYPE (vector_type), lane));
  gimple_seq statements = nullptr;
  tree result = gimple_build_vector (&statements, &elements);
  append (statements);
  return result;
}

tree
function_builder::join (tree low, tree high)
{
  tree half = TREE_TYPE (low);
  tree type
      = build_vector_type (TREE_TYPE (half), 2 * TYPE_VECTOR_SUBPARTS (half));
  return read (build_constructor_va (type, 2, NULL_TREE, low, NULL_TREE, high));
}

tree
function_builder::shuffle (tree a, tree b, const std::vector<unsigned> &lanes)
{
  tree type = TREE_TYPE (a);
  tree number = build_nonstandard_integer_type (
      tree_to_uhwi (TYPE_SIZE (TREE_TYPE (type))), true);
  tree_vector_builder mask (build_vector_type (number, lanes.size ()),
                            lanes.size (), 1);
  for (unsigned lane : lanes)
    mask.quick_push (build_int_cst (number, lane));
  return apply (VEC_PERM_EXPR, type, { a, b, mask.build () });
}

tree
function_builder::lane_of (tree vector, unsigned lane)
{
  tree element = TREE_TYPE (TREE_TYPE (vector));
  return compute (BIT_FIELD_REF, element, vector, TYPE_SIZE (element),
                  bitsize_int (lane * tree_to_uhwi (TYPE_SIZE (element))));
}

tree
function_builder::offset (tree pointer, tree bytes)
{
  return compute (POINTER_PLUS_EXPR, ptr_type_node, pointer,
                  convert (sizetype, bytes));
}

tree
function_builder::call (gcall *statement, tree type)
{
  tree result = type ? make_ssa_name (type) : NULL_TREE;
  if (result)
    gimple_call_set_lhs (statement, result);
  gimple_call_set_nothrow (statement, true);
  append (statement);
  return result;
}

tree
function_builder::atomic (built_in_function which, tree address, tree value,
                          memmodel order)
{
  tree function = builtin_decl_explicit (which);
  tree result = TREE_TYPE (TREE_TYPE (function));
  return call (gimple_build_call (function, 3, address,
                                  convert (unsigned_type_node, value),
                                  build_int_cst (integer_type_node, order)),
               VOID_TYPE_P (result) ? NULL_TREE : result);
}

void
function_builder::assemble (const char *text, const std::string &constraint,
                            tree output, tree input)
{
  auto string = [] (const std::string &letters) {
    return build_string (letters.size () + 1, letters.c_str ());
  };
  vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr, *clobbers = nullptr;
  tree letters = string (output ? "=" + constraint : constraint);
  vec_safe_push (output ? outputs : inputs,
                 build_tree_list (build_tree_list (NULL_TREE, letters),
                                  output ? output : input));
  vec_safe_push (clobbers, build_tree_list (NULL_TREE, string ("memory")));
  gasm *statement
      = gimple_build_asm_vec (text, inputs, outputs, clobbers, nullptr);
  gimple_asm_set_volatile (statement, true);
  append (statement);
}

void
function_builder::prefetch (tree address, cache level)
{
  /* Not every front end declares it.  */
  if (!builtin_decl_explicit_p (BUILT_IN_PREFETCH))
    {
      tree type = build_varargs_function_type_list (
          void_type_node, const_ptr_type_node, NULL_TREE);
      tree decl
          = add_builtin_function ("__builtin_prefetch", type, BUILT_IN_PREFETCH,
                                  BUILT_IN_NORMAL, nullptr, NULL_TREE);
      DECL_IS_NOVOPS (decl) = true;
      set_builtin_decl (BUILT_IN_PREFETCH, decl, false);
    }
  tree locality
      = build_int_cst (integer_type_node, level == cache::first ? 3 : 2);
  call (gimple_build_call (builtin_decl_explicit (BUILT_IN_PREFETCH), 3,
                           address, integer_zero_node, locality));
}

void
function_builder::branch (tree condition, const body &then,
                          const body &otherwise, profile_probability taken)
{
  if (TREE_CODE (condition) == INTEGER_CST)
    {
      if (const body &chosen = integer_zerop (condition) ? otherwise : then)
        chosen ();
      return;
    }
  append (gimple_build_cond (NE_EXPR, condition,
                             build_zero_cst (TREE_TYPE (condition)), NULL_TREE,
                             NULL_TREE));
  basic_block test = m_block;
  auto arm = [&] (const body &code, int flag, profile_probability chance) {
    m_block = new_block ();
    connect (test, m_block, flag, chance);
    if (code)
      code ();
    return m_block;
  };
  basic_block then_end = arm (then, EDGE_TRUE_VALUE, taken);
  basic_block else_end = arm (otherwise, EDGE_FALSE_VALUE, taken.invert ());
  m_block = new_block ();
  connect (then_end, m_block, EDGE_FALLTHRU);
  connect (else_end, m_block, EDGE_FALLTHRU);
}

void
function_builder::repeat (loop_kind kind, tree last,
                          const std::function<tree ()> &each, unsigned lanes)
{
  basic_block header = new_block ();
  connect (m_block, header, EDGE_FALLTHRU);
  m_block = header;
  const std::size_t note = m_headers.size ();
  m_headers.push_back ({ header, kind, lanes });
  append (gimple_build_cond (LE_EXPR, each (), last, NULL_TREE, NULL_TREE));
  m_headers[note].is_open = false;

  basic_block test = m_block, latch = new_block ();
  profile_probability again = repeat_probability (kind);
  connect (test, latch, EDGE_TRUE_VALUE, again);
  connect (latch, header, EDGE_FALLTHRU);
  m_block = new_block ();
  connect (test, m_block, EDGE_FALSE_VALUE, again.invert ());
}

void
function_builder::keep_loops_scalar ()
{
  for (loop_note &loop : m_headers)
    loop.is_scalar |= loop.is_open;
}

void
function_builder::count (tree first, tree last, tree step, loop_kind kind,
                         const std::function<void (tree)> &each,
                         const body &before, unsigned lanes)
{
  auto loop = [&] {
    if (before)
      before ();
    tree counter = variable (index_type ());
    write (counter, first);
    auto iteration = [&] {
      tree now = read (counter);
      each (now);
      tree next = compute (PLUS_EXPR, index_type (), now, step);
      write (counter, next);
      return next;
    };
    repeat (kind, last, iteration, lanes);
  };
  branch (compute (LE_EXPR, boolean_type_node, first, last), loop, {},
          profile_probability::very_likely ());
}

} // namespace peepx::loops
