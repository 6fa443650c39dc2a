#include "loops/generate/function/builder.h"

#include "loops/cfg-update.h"
#include "loops/generate/function/declaration.h"

namespace peepx::loops
{
namespace
{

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

void
connect (basic_block from, basic_block to, int flags,
         profile_probability probability = profile_probability::always ())
{
  make_edge (from, to, flags)->probability = probability;
}

} // namespace

function_builder::function_builder (const char *suffix, tree result_type,
                                    const std::vector<tree> &types,
                                    location_t where)
    : gimple_builder (DECL_SOURCE_LOCATION (current_function_decl))
{
  move_to (where);
  m_decl = declare_function (current_function_decl, suffix, result_type, types,
                             location ());
  cgraph_node::get_create (m_decl);

  /* The next call overwrites the current function, and `finish' pops this.  */
  push_cfun (nullptr);
  set_block (init_lowered_empty_function (
      m_decl, true, profile_count::from_gcov_type (1).guessed_local ()));
  /* Whichever block comes last will lead to the exit.  */
  remove_edge (single_succ_edge (block ()));
  /* Debug information describes only a scope that is used.  */
  TREE_USED (DECL_INITIAL (m_decl)) = 1;
  cfun->function_start_locus = cfun->function_end_locus = location ();
  cfun->after_inlining = true;
  cfun->last_clique = array_clique;
  for (tree p = DECL_ARGUMENTS (m_decl); p; p = DECL_CHAIN (p))
    m_parameters.push_back (p);
}

tree
function_builder::finish (tree result)
{
  add (gimple_build_return (result));
  connect (block (), EXIT_BLOCK_PTR_FOR_FN (cfun), 0);

  /* The dump that is open is the outer function's.  */
  FILE *dump = dump_file;
  set_dump_file (nullptr);
  update_loop_tree ();
  annotate_loops ();
  /* This also puts the variables into SSA form.  */
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  /* The pass that guesses a profile is long past, so the counts of the blocks
     come from the probabilities that were put on the edges.  */
  profile_status_for_fn (cfun) = PROFILE_GUESSED;
  rebuild_frequencies ();
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);

  set_dump_file (dump);
  pop_cfun ();
  return m_decl;
}

/* Tells GCC's loop passes what the scheduler knows, in the fields that pragmas
   would set: `safelen' is `ivdep', and `simdlen' the clause of `omp simd'.  */
void
function_builder::annotate_loops ()
{
  for (auto [header, kind, lanes, is_open, is_scalar] : m_loops)
    {
      class loop *loop = header->loop_father;
      loop->simdlen = lanes;
      /* A hot loop is vector code already; a brief one is too short.  */
      if (kind == loop_kind::independent)
        loop->safelen = INT_MAX;
      else if (kind != loop_kind::plain)
        loop->dont_vectorize = true;
      loop->dont_vectorize |= is_scalar;
      /* A factor of 1 forbids unrolling.  */
      if (kind == loop_kind::brief)
        loop->unroll = 1;
    }
}

/* A location may name a lexical block of the outer function, which means
   nothing here.  */
void
function_builder::move_to (location_t where)
{
  if (LOCATION_LOCUS (where) > BUILTINS_LOCATION)
    set_location (LOCATION_LOCUS (where));
}

/* The block is in no loop, and has no true count, until `finish'.  */
basic_block
function_builder::new_block ()
{
  basic_block fresh = create_empty_bb (EXIT_BLOCK_PTR_FOR_FN (cfun)->prev_bb);
  fresh->count = ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  add_bb_to_loop (fresh, current_loops->tree_root);
  return fresh;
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
function_builder::stack_buffer (unsigned bytes, unsigned alignment)
{
  tree buffer = create_tmp_var (build_array_type_nelts (char_type_node, bytes),
                                "scratch");
  TREE_ADDRESSABLE (buffer) = 1;
  SET_DECL_ALIGN (buffer, alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (buffer) = 1;
  return build_fold_addr_expr (buffer);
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
  add (gimple_build_cond (NE_EXPR, condition,
                          build_zero_cst (TREE_TYPE (condition)), NULL_TREE,
                          NULL_TREE));
  basic_block test = block ();
  auto arm = [&] (const body &code, int flag, profile_probability chance) {
    set_block (new_block ());
    connect (test, block (), flag, chance);
    if (code)
      code ();
    return block ();
  };
  basic_block then_end = arm (then, EDGE_TRUE_VALUE, taken);
  basic_block else_end = arm (otherwise, EDGE_FALSE_VALUE, taken.invert ());
  set_block (new_block ());
  connect (then_end, block (), EDGE_FALLTHRU);
  connect (else_end, block (), EDGE_FALLTHRU);
}

void
function_builder::repeat (loop_kind kind, tree last,
                          const std::function<tree ()> &each, unsigned lanes)
{
  basic_block header = new_block ();
  connect (block (), header, EDGE_FALLTHRU);
  set_block (header);
  const std::size_t note = m_loops.size ();
  m_loops.push_back ({ header, kind, lanes });
  add (gimple_build_cond (LE_EXPR, each (), last, NULL_TREE, NULL_TREE));
  m_loops[note].is_open = false;

  /* GCC's loop passes want an empty latch.  */
  basic_block test = block (), latch = new_block ();
  profile_probability again = repeat_probability (kind);
  connect (test, latch, EDGE_TRUE_VALUE, again);
  connect (latch, header, EDGE_FALLTHRU);
  set_block (new_block ());
  connect (test, block (), EDGE_FALSE_VALUE, again.invert ());
}

void
function_builder::barrier ()
{
  vec<tree, va_gc> *clobbers = nullptr;
  vec_safe_push (
      clobbers,
      build_tree_list (NULL_TREE, build_string (sizeof "memory", "memory")));
  gasm *fence = gimple_build_asm_vec ("", nullptr, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile (fence, true);
  add (fence);
}

void
function_builder::keep_loops_scalar ()
{
  for (loop_note &loop : m_loops)
    loop.is_scalar |= loop.is_open;
}

/* The loop is tested at its end, as GCC's vectorizer wants, and so needs a test
   before it for when there are no iterations.  */
void
function_builder::count (tree first, tree last, tree step, loop_kind kind,
                         const std::function<void (tree)> &each,
                         const body &before, unsigned lanes)
{
  auto loop = [&] {
    if (before)
      before ();
    tree counter = variable (index_type ());
    store (counter, first);
    auto iteration = [&] {
      tree now = assign (counter);
      each (now);
      tree next = sum (now, step);
      store (counter, next);
      return next;
    };
    repeat (kind, last, iteration, lanes);
  };
  branch (compare (LE_EXPR, first, last), loop, {},
          profile_probability::very_likely ());
}

tree
buffer_memory (tree address, tree type, int bytes_on)
{
  tree memory = fold_build2 (MEM_REF, type, address,
                             build_int_cst (ptr_type_node, bytes_on));
  /* Its base is 0, which no array has.  */
  MR_DEPENDENCE_CLIQUE (memory) = array_clique;
  return memory;
}

} // namespace peepx::loops
