/* Vectorizes the innermost loops that GCC gives up on for a branch.  It does so
   if an arm computes with reals, because running that arm for all lanes might
   raise an exception; and if there is a switch.

     for (i...)                     if (kind == LEAKY)
       switch (kind)                  for (i...)                in vectors
         {                              m = x[i] < 0,
         case LEAKY:                    x[i] = m ? 0.1 * (m ? x[i] : 0) : x[i];
           if (x[i] < 0)            else
             x[i] *= 0.1;             the loop as it was
         ...

   The copy is only an offer.  It stands under the marker that GCC's own loop
   distribution uses, which the vectorizer clears if it takes the loop.  A
   second stage then deletes the copies that are still marked, so a loop that is
   not vectorized stays as it was.  */

#include "loops/if-conversion/masks.h"
#include "loops/if-conversion/paths.h"
#include "loops/query/loop-tree.h"
#include "support/gimple-builder.h"
#include "support/pass.h"
#include "support/remarks.h"

#include <tree-if-conv.h>

namespace peepx
{
namespace loops
{
namespace
{

/* A flag, computed by OUT, that is set if the switch before TAKEN goes that
   way.  */
tree
case_flag (gimple_builder &out, edge taken)
{
  const auto *choice = as_a<gswitch *> (last_stmt (taken->src));
  tree index = gimple_switch_index (choice);
  auto compared = [&] (tree_code code, tree value) {
    return out.fold (code, boolean_type_node, index,
                     fold_convert (TREE_TYPE (index), value));
  };
  tree flag = boolean_false_node;
  for (unsigned i = 1; i < gimple_switch_num_labels (choice); i++)
    if (tree label = gimple_switch_label (choice, i);
        label_to_block (cfun, CASE_LABEL (label)) == taken->dest)
      flag = out.fold (BIT_IOR_EXPR, boolean_type_node, flag,
                       CASE_HIGH (label)
                           ? out.fold (BIT_AND_EXPR, boolean_type_node,
                                       compared (GE_EXPR, CASE_LOW (label)),
                                       compared (LE_EXPR, CASE_HIGH (label)))
                           : compared (EQ_EXPR, CASE_LOW (label)));
  return flag;
}

/* Makes the copy of the switch before TAKEN always go that way.  */
void
fix_case (edge taken)
{
  const auto *choice = as_a<gswitch *> (last_stmt (taken->src));
  auto *copy = as_a<gswitch *> (last_stmt (get_bb_copy (taken->src)));
  for (unsigned i = 1; i < gimple_switch_num_labels (choice); i++)
    if (tree label = gimple_switch_label (choice, i);
        label_to_block (cfun, CASE_LABEL (label)) == taken->dest)
      gimple_switch_set_index (
          copy, fold_convert (TREE_TYPE (gimple_switch_index (choice)),
                              CASE_LOW (label)));
  update_stmt (copy);
}

/* Puts a marked copy of LOOP beside it, for PATH.  Both keep their counts, as
   either may be all that remains.  Returns the copy, or null.  */
loop_p
offer_copy (loop_p loop, const loop_path &path)
{
  gimple_builder out (loop_location (loop));
  tree applies = path.chosen_case ? case_flag (out, path.chosen_case)
                                  : boolean_true_node;
  tree is_taken = make_ssa_name (boolean_type_node);
  const auto always = profile_probability::always ();
  basic_block fork = nullptr;
  initialize_original_copy_tables ();
  loop_p copy = loop_version (
      loop, build2 (EQ_EXPR, boolean_type_node, is_taken, boolean_false_node),
      &fork, always, always, always, always, true);
  if (copy && path.chosen_case)
    fix_case (path.chosen_case);
  free_original_copy_tables ();
  if (!copy)
    return nullptr;

  copy->orig_loop_num = copy->num;
  gcall *marker = gimple_build_call_internal (
      IFN_LOOP_DIST_ALIAS, 2, build_int_cst (integer_type_node, copy->num),
      applies);
  gimple_call_set_lhs (marker, is_taken);
  out.add (marker);
  gimple_stmt_iterator end = gsi_last_bb (fork);
  gsi_insert_seq_before (&end, out.take (), GSI_SAME_STMT);
  update_ssa (TODO_update_ssa);
  return copy;
}

/* After the CFG has changed.  */
void
tidy_loops ()
{
  free_numbers_of_iterations_estimates (cfun);
  scev_reset ();
  cleanup_tree_cfg (TODO_update_ssa);
  rewrite_into_loop_closed_ssa (nullptr, TODO_update_ssa);
}

/* GCC's own if-conversion does the rest, once it is told that nothing traps. */
void
convert_copy (loop_p copy)
{
  if (!mask_arms (copy))
    return;
  auto_vec<gimple *> markers;
  const int traps = std::exchange (flag_trapping_math, 0);
  tree_if_conversion (copy, &markers);
  flag_trapping_math = traps;
}

/* Whether LOOP calls libgcc for a complex product that has come out as NaN.
   Such a loop is never vectorized.  But GCC may keep its if-converted body,
   which makes the call on every trip and takes three times as long.  As little
   as the numbering of SSA names decides that, and the loop pass changes it.  */
bool
recovers_products (loop_p loop)
{
  for (basic_block bb : blocks_of (loop))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (const gimple *stmt = gsi_stmt (gsi); is_gimple_call (stmt))
        if (tree callee = gimple_call_fndecl (stmt);
            callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
            && IN_RANGE (DECL_FUNCTION_CODE (callee), BUILT_IN_COMPLEX_MUL_MIN,
                         BUILT_IN_COMPLEX_MUL_MAX))
          return true;
  return false;
}

bool
is_candidate (loop_p loop)
{
  return loop->num_nodes > 2 && single_exit (loop) && !loop->dont_vectorize
         && loop->orig_loop_num == 0 && !loop->simduid
         && optimize_loop_for_speed_p (loop) && can_duplicate_loop_p (loop);
}

unsigned
offer_copies (function *fn)
{
  if (!flag_tree_loop_vectorize || flag_tree_loop_if_convert != -1
      || flag_signaling_nans || fn->can_throw_non_call_exceptions)
    return 0;
  std::vector<std::pair<loop_p, loop_path>> offers;
  for (loop_p loop : loops_list (fn, LI_ONLY_INNERMOST))
    if (is_candidate (loop) && recovers_products (loop))
      loop->dont_vectorize
          = claim_change (pass_id::loops, fn->decl, loop_location (loop));
    else if (is_candidate (loop))
      for (const loop_path &path : paths_through (loop))
        if (is_worth_copying (loop, path)
            && claim_change (pass_id::loops, fn->decl, loop_location (loop)))
          offers.emplace_back (loop, path);
  if (offers.empty ())
    return 0;

  std::vector<int> copies;
  for (const auto &[loop, path] : offers)
    if (loop_p copy = offer_copy (loop, path))
      copies.push_back (copy->num);
  tidy_loops ();
  for (const int number : copies)
    if (loop_p copy = get_loop (fn, number))
      convert_copy (copy);
  tidy_loops ();
  return 0;
}

unsigned
withdraw_copies (function *fn)
{
  std::set<int> declined;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, fn)
    if (gimple_stmt_iterator end = gsi_last_nondebug_bb (bb); !gsi_end_p (end))
      if (const auto *test = dyn_cast<gcond *> (gsi_stmt (end));
          test && TREE_CODE (gimple_cond_lhs (test)) == SSA_NAME)
        if (gimple *marker = SSA_NAME_DEF_STMT (gimple_cond_lhs (test));
            gimple_call_internal_p (marker, IFN_LOOP_DIST_ALIAS))
          {
            declined.insert (tree_to_shwi (gimple_call_arg (marker, 0)));
            fold_loop_internal_call (marker, boolean_false_node);
          }
  for (loop_p loop : loops_list (fn, LI_ONLY_INNERMOST))
    if (loop->orig_loop_num == loop->num && !loop->dont_vectorize
        && declined.count (loop->num) == 0)
      remark_done (pass_id::loops, fn->decl, loop_location (loop),
                   "loop vectorized: branches became masks");
    /* Its blocks may still be vectorized one by one.  */
    else if (loop->dont_vectorize && recovers_products (loop))
      loop->dont_vectorize = false;
  return declined.empty () ? 0 : TODO_cleanup_cfg;
}

} // namespace
} // namespace loops

opt_pass *
make_loops_branches_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                             "peepx-loops-branches", loops::offer_copies);
}

opt_pass *
make_loops_declined_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                             "peepx-loops-declined", loops::withdraw_copies);
}

} // namespace peepx
