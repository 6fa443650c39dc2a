/* Inlines the helpers that alone keep a nest from being reordered.

     do j = 1, n                            do j = 1, n
       do i = 1, n                            do i = 1, n
         call flux (u(i, j), f(i, j))           f(i, j) = ...

   GCC weighs a helper's size against the cost of calling it, and knows nothing
   of the nest.  Where it does inline one, it may do so only just before the
   loop pass, which then finds the arguments and a Fortran host's counters still
   in memory.  So this runs among the early optimizations, which clean up after
   it.

   A loop is opened as a whole or not at all.  If it is left alone even so, it
   has lost its calls, and the budgets bound what it has gained.  */

#include "loops/inlining/survey.h"
#include "loops/query/loop-tree.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"

/* The headers that declare these need others, which differ with GCC's
   version.  */
unsigned int early_inliner (function *);
void compute_fn_summary (cgraph_node *, bool);

namespace peepx
{
namespace loops
{
namespace
{

const tuning max_inlined{ "loops-max-inlined", 600, 0, 100000,
                          "most instructions that inlining helpers may add to "
                          "a function, for the sake of its nests" };

/* What is left of the budgets of a function.  */
struct inlining_budget
{
  long growth = max_inlined.get ();
  long frame_bytes = param_large_stack_frame;
};

/* A single loop is no nest, but GCC may vectorize one that computes reals.  */
bool
would_gain (const inlined_shape &shape)
{
  return shape.height > 1
         || std::all_of (
             shape.calls.begin (), shape.calls.end (), [] (const gcall *call) {
               return SCALAR_FLOAT_TYPE_P (gimple_call_return_type (call));
             });
}

/* Adds to CHOSEN the calls of the largest loops inside OUTER that are worth
   opening.  */
void
choose_calls (loop_p outer, call_survey &survey, inlining_budget &budget,
              std::set<const gimple *> &chosen)
{
  for (loop_p loop = outer->inner; loop; loop = loop->next)
    {
      const std::optional<inlined_shape> shape = survey.shape_of (loop);
      if (shape && shape->calls.empty ())
        continue;
      if (!shape || !would_gain (*shape) || shape->growth > budget.growth
          || shape->size > 4 * max_inlined.get ()
          || shape->frame_bytes > budget.frame_bytes)
        choose_calls (loop, survey, budget, chosen);
      else if (claim_change (pass_id::loops, cfun->decl, loop_location (loop)))
        {
          budget.growth -= shape->growth;
          budget.frame_bytes -= shape->frame_bytes;
          chosen.insert (shape->calls.begin (), shape->calls.end ());
        }
    }
}

std::set<gimple *>
all_statements ()
{
  std::set<gimple *> statements;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      statements.insert (gsi_stmt (gsi));
  return statements;
}

/* Has GCC's early inliner take CALLS and no others, if it finds that legal.
   Returns the calls that came with their bodies.  */
std::set<const gimple *>
inline_calls (const std::set<const gimple *> &calls)
{
  cgraph_node *node = cgraph_node::get (cfun->decl);
  const std::set<gimple *> before = all_statements ();
  cgraph_edge::rebuild_edges ();
  compute_fn_summary (node, true);
  std::vector<tree> marked;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (tree callee = call->callee->ultimate_alias_target ()->decl;
        calls.count (call->call_stmt) == 0)
      call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
    else if (!DECL_DISREGARD_INLINE_LIMITS (callee))
      {
        DECL_DISREGARD_INLINE_LIMITS (callee) = true;
        marked.push_back (callee);
      }
  early_inliner (cfun);
  for (tree callee : marked)
    DECL_DISREGARD_INLINE_LIMITS (callee) = false;
  cleanup_tree_cfg (TODO_update_ssa);
  cgraph_edge::rebuild_edges ();

  std::set<const gimple *> arrived;
  for (gimple *stmt : all_statements ())
    if (before.count (stmt) == 0)
      {
        /* A build without the plugin has no warning for this copy.  */
        gimple_set_no_warning (stmt, true);
        if (is_gimple_call (stmt))
          arrived.insert (stmt);
      }
  return arrived;
}

/* Whether inlining is allowed, and can be told from speed alone.  The x87 would
   keep more bits of a result that is not returned, and a profile fits only the
   function that it was taken from.  */
bool
may_inline_into (const function *fn)
{
  return flag_early_inlining && flag_inline_small_functions && !flag_no_inline
         && !flag_live_patching && !profile_arc_flag && !flag_test_coverage
         && !flag_branch_probabilities && symtab->state == IPA_SSA
         && !DECL_DISREGARD_INLINE_LIMITS (fn->decl)
         && targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT)
                != FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE
         && targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT)
                != FLT_EVAL_METHOD_UNPREDICTABLE;
}

unsigned
inline_helpers (function *fn)
{
  if (number_of_loops (fn) <= 1 || !may_inline_into (fn))
    return 0;
  call_survey survey;
  inlining_budget budget;
  std::set<const gimple *> calls;
  calculate_dominance_info (CDI_DOMINATORS);
  choose_calls (loops_for_fn (fn)->tree_root, survey, budget, calls);
  free_dominance_info (CDI_DOMINATORS);
  if (calls.empty ())
    return 0;
  if (dump_file)
    fprintf (dump_file, "inlining calls in loops: %zu\n", calls.size ());
  for (unsigned level = 0; level < most_helper_levels && !calls.empty ();
       level++)
    {
      calls = inline_calls (calls);
      for (auto each = calls.begin (); each != calls.end ();)
        each = survey.is_helper (as_a<const gcall *> (*each))
                   ? std::next (each)
                   : calls.erase (each);
    }
  return TODO_update_address_taken | TODO_remove_unused_locals;
}

} // namespace
} // namespace loops

opt_pass *
make_loops_inlining_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                             "peepx-loops-inlining", loops::inline_helpers);
}

} // namespace peepx
