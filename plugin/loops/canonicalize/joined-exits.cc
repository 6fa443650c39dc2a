/* Shows a loop with several bounds to the model as a loop with one exit.

     for (j = jj; j < jj + 64 && j < n; j++)     for (...; (j < jj + 64)
                                                           & (j < n); j++)

   The second test then runs even where the first has failed, so it must be free
   of loads that may trap.  GCC counts iterations better from the separate
   tests, so afterwards those are put back.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops
{
namespace
{

/* An exit test, as a flag that is set while the loop goes on.  */
struct exit_condition
{
  gassign *comparison = nullptr;
  bool exits_if_true = false;
};

/* Two exits that have been made one, with all that is needed to part them.  */
struct joint
{
  exit_condition early, late;
  /* The conjunction of the two flags, and the branch on it.  */
  gassign *both = nullptr;
  gcond *test = nullptr;
  /* Taken out, and kept for the joint before, whose test it may be.  */
  gcond *early_test = nullptr;
  /* Of leaving by the early exit.  */
  profile_probability odds;
};

/* The test of integers or pointers that decides on EXIT, or null.  Tests of
   reals are left alone: inverting one could change which exceptions a NaN
   raises.  */
gcond *
bound_test (edge exit)
{
  auto *test = safe_dyn_cast<gcond *> (last_stmt (exit->src));
  tree type = test ? TREE_TYPE (gimple_cond_lhs (test)) : void_type_node;
  return INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type) ? test : nullptr;
}

/* Whether BB only computes values that do no harm where they are not needed. */
bool
is_harmless (basic_block bb)
{
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (gimple *stmt = gsi_stmt (gsi);
        !is_ignorable (stmt) && gimple_code (stmt) != GIMPLE_COND
        && (!is_gimple_assign (stmt) || gimple_store_p (stmt)
            || gimple_has_side_effects (stmt) || gimple_could_trap_p (stmt)))
      return false;
  return gimple_seq_empty_p (phi_nodes (bb));
}

/* Whether the test for LATE comes straight after that for EARLY, and nothing
   can tell the two exits apart.  */
bool
can_join_exits (edge early, edge late)
{
  if (!bound_test (early) || !bound_test (late) || early->dest != late->dest
      || other_edge (early)->dest != late->src || !single_pred_p (late->src)
      || !is_harmless (late->src))
    return false;
  for (auto gsi = gsi_start_phis (late->dest); !gsi_end_p (gsi);
       gsi_next (&gsi))
    if (!operand_equal_p (PHI_ARG_DEF_FROM_EDGE (gsi.phi (), early),
                          PHI_ARG_DEF_FROM_EDGE (gsi.phi (), late)))
      return false;
  return true;
}

/* All the exits of LOOP in order, if each can be joined with the next.  */
std::vector<edge>
chain_of_exits (loop_p loop)
{
  std::vector<edge> chain = ordinary_exits (loop);
  std::sort (chain.begin (), chain.end (), [] (edge a, edge b) {
    return bb_dom_dfs_in (CDI_DOMINATORS, a->src)
           < bb_dom_dfs_in (CDI_DOMINATORS, b->src);
  });
  for (size_t i = 1; i < chain.size (); i++)
    if (chain[i - 1]->src->loop_father != loop
        || !can_join_exits (chain[i - 1], chain[i]))
      return {};
  return chain;
}

void
put_before (gimple *place, gassign *stmt)
{
  gimple_stmt_iterator position = gsi_for_stmt (place);
  gimple_set_location (stmt, gimple_location (place));
  gsi_insert_before (&position, stmt, GSI_SAME_STMT);
}

int
exit_flag (bool exits_if_true)
{
  return exits_if_true ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE;
}

/* Computes, before the test for EXIT, a flag that is set if the loop goes
   on.  */
exit_condition
flag_for (edge exit)
{
  gcond *test = bound_test (exit);
  const bool exits_if_true = (exit->flags & EDGE_TRUE_VALUE) != 0;
  const tree_code code = gimple_cond_code (test);
  gassign *comparison = gimple_build_assign (
      make_ssa_name (boolean_type_node),
      exits_if_true ? invert_tree_comparison (code, false) : code,
      gimple_cond_lhs (test), gimple_cond_rhs (test));
  put_before (test, comparison);
  return { comparison, exits_if_true };
}

/* Makes TEST the one that OLD was made from.  */
void
test_instead (const exit_condition &old, gcond *test)
{
  const tree_code code = gimple_assign_rhs_code (old.comparison);
  gimple_cond_set_condition (
      test, old.exits_if_true ? invert_tree_comparison (code, false) : code,
      gimple_assign_rhs1 (old.comparison), gimple_assign_rhs2 (old.comparison));
  update_stmt (test);
}

/* Removes the exit EARLY, and lets LATE be taken if either would have been.  */
joint
join (edge early, edge late)
{
  joint joined;
  joined.early = flag_for (early);
  joined.late = flag_for (late);
  joined.test = bound_test (late);
  joined.early_test = bound_test (early);
  joined.odds = early->probability;
  tree goes_on = make_ssa_name (boolean_type_node);
  joined.both = gimple_build_assign (
      goes_on, BIT_AND_EXPR, gimple_assign_lhs (joined.early.comparison),
      gimple_assign_lhs (joined.late.comparison));
  put_before (joined.test, joined.both);
  gimple_cond_set_condition (joined.test,
                             joined.late.exits_if_true ? EQ_EXPR : NE_EXPR,
                             goes_on, boolean_false_node);
  update_stmt (joined.test);

  /* The early block now falls through to the late one.  */
  gimple_stmt_iterator old_test = gsi_last_bb (early->src);
  gsi_remove (&old_test, true);
  edge on = other_edge (early);
  on->flags &= ~(EDGE_TRUE_VALUE | EDGE_FALSE_VALUE);
  on->flags |= EDGE_FALLTHRU;
  on->probability = profile_probability::always ();
  remove_edge (early);
  return joined;
}

/* Undoes JOINED.  Later joints of the same loop must have been undone.  */
void
part (const joint &joined)
{
  basic_block first = gimple_bb (joined.early.comparison);
  edge late = EDGE_SUCC (gimple_bb (joined.test), 0);
  if (!(late->flags & exit_flag (joined.late.exits_if_true)))
    late = other_edge (late);

  /* The early exit comes back with the same PHI arguments as the late one.  */
  edge on = single_succ_edge (first);
  on->flags &= ~EDGE_FALLTHRU;
  on->flags |= exit_flag (!joined.early.exits_if_true);
  on->probability = joined.odds.invert ();
  edge early
      = make_edge (first, late->dest, exit_flag (joined.early.exits_if_true));
  early->probability = joined.odds;
  for (auto gsi = gsi_start_phis (late->dest); !gsi_end_p (gsi);
       gsi_next (&gsi))
    add_phi_arg (gsi.phi (), PHI_ARG_DEF_FROM_EDGE (gsi.phi (), late), early,
                 gimple_phi_arg_location_from_edge (gsi.phi (), late));

  /* Its old operands may have been renamed since.  */
  gcond *test = joined.early_test;
  gimple_cond_make_true (test);
  gimple_set_modified (test, true);
  gimple_stmt_iterator end = gsi_last_bb (first);
  gsi_insert_after (&end, test, GSI_NEW_STMT);
  test_instead (joined.early, test);
  test_instead (joined.late, joined.test);
  for (gassign *stmt :
       { joined.both, joined.late.comparison, joined.early.comparison })
    delete_statement (stmt);
}

} // namespace

void
join_exits (rewrite_log &log)
{
  std::vector<std::vector<edge>> chains;
  for (loop_p loop : loops_list (cfun, 0))
    if (is_in_nest (loop))
      if (std::vector<edge> chain = chain_of_exits (loop);
          chain.size () > 1 && log.claim (loop_location (loop)))
        chains.push_back (std::move (chain));
  if (chains.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  std::vector<joint> joints;
  for (const std::vector<edge> &chain : chains)
    for (size_t i = 1; i < chain.size (); i++)
      joints.push_back (join (chain[i - 1], chain[i]));
  calculate_dominance_info (CDI_DOMINATORS);

  log.form.undo_steps.emplace_back ([joints] {
    free_dominance_info (CDI_DOMINATORS);
    std::for_each (joints.rbegin (), joints.rend (), part);
    calculate_dominance_info (CDI_DOMINATORS);
  });
}

} // namespace peepx::loops
