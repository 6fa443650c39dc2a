/* Shows a switch to the model as two-way branches.

     switch (activation)                    if (activation == RELU)
       {                                      y = max (y, 0);
       case RELU: y = max (y, 0); break;    else if (activation == LEAKY)
       case LEAKY: y = ...; break;            y = ...;
       }

   GCC may do better with a table, so afterwards the switch is put back.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/cfg-update.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops
{
namespace
{

/* A switch that has been taken out, with all that is needed to put it back.  */
struct lowered_switch
{
  gswitch *statement = nullptr;
  basic_block home = nullptr;
  /* Where its edges led, and how likely each was.  */
  std::vector<std::pair<basic_block, profile_probability>> arms;
  /* A block for each branch that took its place.  */
  std::vector<basic_block> tests;
};

/* Whether STMT has few cases, and none of them is how its loop ends.  */
bool
is_plain_choice (const gswitch *stmt)
{
  constexpr unsigned most_labels = 16;
  loop_p loop = gimple_bb (stmt)->loop_father;
  const std::vector<edge> exits = ordinary_exits (loop);
  return gimple_switch_num_labels (stmt) <= most_labels
         && gimple_switch_num_labels (stmt) > 1
         && TREE_CODE (gimple_switch_index (stmt)) == SSA_NAME
         && exits.size () == 1 && exits[0]->src != gimple_bb (stmt);
}

/* Adds a block that compares the index with VALUE, and returns it.  */
basic_block
add_test (lowered_switch &lowered, tree_code code, tree value, basic_block then,
          basic_block otherwise)
{
  basic_block bb = create_empty_bb (lowered.home);
  add_bb_to_loop (bb, lowered.home->loop_father);
  bb->count = lowered.home->count;
  tree index = gimple_switch_index (lowered.statement);
  gcond *test
      = gimple_build_cond (code, index, fold_convert (TREE_TYPE (index), value),
                           NULL_TREE, NULL_TREE);
  gimple_set_location (test, gimple_location (lowered.statement));
  gimple_stmt_iterator end = gsi_last_bb (bb);
  gsi_insert_after (&end, test, GSI_NEW_STMT);
  make_edge (bb, then, EDGE_TRUE_VALUE)->probability
      = profile_probability::even ();
  make_edge (bb, otherwise, EDGE_FALSE_VALUE)->probability
      = profile_probability::even ();
  lowered.tests.push_back (bb);
  return bb;
}

/* Each arm first gets a block of its own, so that no PHI is involved.  */
lowered_switch
lower (gswitch *stmt)
{
  lowered_switch lowered;
  lowered.statement = stmt;
  lowered.home = gimple_bb (stmt);
  for (edge e : std::vector<edge> (lowered.home->succs->begin (),
                                   lowered.home->succs->end ()))
    {
      const profile_probability odds = e->probability;
      lowered.arms.emplace_back (split_edge (e), odds);
    }

  basic_block otherwise = gimple_switch_default_bb (cfun, stmt);
  basic_block next = otherwise;
  for (unsigned i = gimple_switch_num_labels (stmt) - 1; i > 0; i--)
    {
      tree label = gimple_switch_label (stmt, i);
      basic_block arm = gimple_switch_label_bb (cfun, stmt, i);
      if (arm == otherwise)
        continue;
      if (CASE_HIGH (label))
        arm = add_test (lowered, LE_EXPR, CASE_HIGH (label), arm, next);
      next = add_test (lowered, CASE_HIGH (label) ? GE_EXPR : EQ_EXPR,
                       CASE_LOW (label), arm, next);
    }

  gimple_stmt_iterator position = gsi_for_stmt (stmt);
  gsi_remove (&position, true);
  while (EDGE_COUNT (lowered.home->succs) > 0)
    remove_edge (EDGE_SUCC (lowered.home, 0));
  make_single_succ_edge (lowered.home, next, EDGE_FALLTHRU);
  return lowered;
}

void
put_back (const lowered_switch &lowered)
{
  /* The index may have been renamed since.  */
  gimple_switch_set_index (lowered.statement,
                           gimple_cond_lhs (last_stmt (lowered.tests[0])));
  std::for_each (lowered.tests.begin (), lowered.tests.end (),
                 delete_basic_block);
  for (const auto &[arm, odds] : lowered.arms)
    make_edge (lowered.home, arm, 0)->probability = odds;
  gimple_set_modified (lowered.statement, true);
  gimple_stmt_iterator end = gsi_last_bb (lowered.home);
  gsi_insert_after (&end, lowered.statement, GSI_NEW_STMT);
}

} // namespace

void
lower_switches (rewrite_log &log)
{
  std::vector<gswitch *> found;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (auto *stmt = safe_dyn_cast<gswitch *> (last_stmt (bb));
        stmt && !single_succ_p (bb) && is_in_nest (bb->loop_father)
        && is_plain_choice (stmt) && log.claim (gimple_location (stmt)))
      found.push_back (stmt);
  if (found.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  std::vector<lowered_switch> all;
  std::transform (found.begin (), found.end (), std::back_inserter (all),
                  lower);
  update_loop_tree ();

  log.form.undo_steps.emplace_back ([all] {
    free_dominance_info (CDI_DOMINATORS);
    std::for_each (all.begin (), all.end (), put_back);
    update_loop_tree ();
  });
}

} // namespace peepx::loops
