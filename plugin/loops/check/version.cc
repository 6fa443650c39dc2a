#include "loops/check/version.h"

#include "loops/cfg-update.h"

namespace peepx::loops::modelling
{

namespace
{

/* The blocks from which EXIT can be reached without passing ENTRY.  */
std::vector<basic_block>
blocks_between (edge entry, edge exit)
{
  std::vector<basic_block> result = { exit->src };
  auto_bitmap seen;
  bitmap_set_bit (seen, exit->src->index);
  for (size_t i = 0; i < result.size (); i++)
    for (edge e : result[i]->preds)
      if (e != entry && bitmap_set_bit (seen, e->src->index))
        result.push_back (e->src);
  return result;
}

void
append (basic_block bb, gimple_seq statements)
{
  gimple_stmt_iterator end = gsi_last_bb (bb);
  gsi_insert_seq_after (&end, statements, GSI_CONTINUE_LINKING);
}

/* An empty block in the same loop as BEFORE, as yet without edges.  */
basic_block
new_block_after (basic_block before, profile_count count)
{
  basic_block bb = create_empty_bb (before);
  add_bb_to_loop (bb, before->loop_father);
  bb->count = count;
  return bb;
}

/* Ends BB with a branch that goes to TARGET, with the odds LEAVING, if
   CONDITION is WANTED.  Returns a new block for the other case.  */
basic_block
branch (basic_block bb, tree condition, bool wanted, basic_block target,
        profile_probability leaving, location_t location)
{
  gcond *test = gimple_build_cond (wanted ? NE_EXPR : EQ_EXPR, condition,
                                   boolean_false_node, NULL_TREE, NULL_TREE);
  gimple_set_location (test, location);
  suppress_warning (test);
  append (bb, test);
  basic_block next
      = new_block_after (bb, bb->count.apply_probability (leaving.invert ()));
  make_edge (bb, target, EDGE_TRUE_VALUE)->probability = leaving;
  make_edge (bb, next, EDGE_FALSE_VALUE)->probability = leaving.invert ();
  return next;
}

/* Makes a loop from HEADER to LATCH, and returns the block after it.  */
basic_block
repeat (basic_block header, basic_block latch,
        const test_sequence::repetition &trips, location_t location)
{
  edge entry = single_pred_edge (header);
  basic_block after = branch (latch, trips.goes_on, true, header,
                              profile_probability::likely (), location);
  for (const test_sequence::variable &each : trips.variables)
    {
      gphi *phi = create_phi_node (each.now, header);
      add_phi_arg (phi, each.first, entry, location);
      add_phi_arg (phi, each.next, find_edge (latch, header), location);
    }
  return after;
}

/* Chains TESTS from FIRST, an empty block without successors.  Each leads to
   FALLBACK if it fails.  Returns the block that is reached if none does.  */
basic_block
insert_tests (basic_block first, const std::vector<test_sequence::test> &tests,
              basic_block fallback, location_t location)
{
  basic_block bb = first;
  for (const test_sequence::test &each : tests)
    {
      append (bb, each.statements);
      /* Small sizes are as likely as large ones; the rest hardly fails.  A
         test that cannot fail is left for GCC's clean-up to remove.  */
      basic_block next
          = branch (bb, each.condition, false, fallback,
                    bb == first ? profile_probability::even ()
                                : profile_probability::very_unlikely (),
                    location);
      bb = each.repeats ? repeat (bb, next, *each.repeats, location) : next;
    }
  return bb;
}

/* Gives each live-out a variable for the new code to leave it in, and returns
   the values as loaded at the end of BB, by SSA version.  */
std::map<unsigned, tree>
load_results (modelled_region &modelled, basic_block bb)
{
  std::map<unsigned, tree> results;
  auto add = [&] (gassign *stmt) {
    gimple_set_location (stmt, modelled.trees.location);
    suppress_warning (stmt);
    append (bb, stmt);
  };
  for (const live_out &each : modelled.live_outs)
    {
      tree type = modelled.trees.element_of (modelled.model.arrays[each.array]);
      tree variable = create_tmp_var (type, "result");
      TREE_ADDRESSABLE (variable) = 1;
      suppress_warning (variable);
      modelled.trees.arrays[each.array].base = build_fold_addr_expr (variable);

      tree value = make_ssa_name (type);
      add (gimple_build_assign (value, variable));
      /* While the variable lives, no later call can be a sibling call.  */
      add (gimple_build_assign (variable, build_clobber (type, CLOBBER_EOL)));
      tree &whole = results[SSA_NAME_VERSION (each.name)];
      if (whole)
        {
          tree real_part
              = std::exchange (whole, make_ssa_name (TREE_TYPE (each.name)));
          add (gimple_build_assign (whole, COMPLEX_EXPR, real_part, value));
        }
      else
        whole = value;
    }
  return results;
}

/* Makes the uses of NAME outside INSIDE see REPLACEMENT.  Without one, only
   the debugger can be using it.  */
void
redirect_uses (tree name, tree replacement, const_bitmap inside)
{
  imm_use_iterator users;
  gimple *user = nullptr;
  FOR_EACH_IMM_USE_STMT (user, users, name)
    {
      if (bitmap_bit_p (inside, gimple_bb (user)->index))
        continue;
      use_operand_p use = nullptr;
      if (replacement)
        FOR_EACH_IMM_USE_ON_STMT (use, users)
          SET_USE (use, replacement);
      else
        gimple_debug_bind_reset_value (user);
      update_stmt (user);
    }
}

/* Merges the values that BLOCKS define and FROM_OLD carries with RESULTS, which
   FROM_NEW carries.  */
void
merge_values (const std::vector<basic_block> &blocks,
              const std::map<unsigned, tree> &results, edge from_old,
              edge from_new)
{
  auto_bitmap inside;
  for (basic_block bb : blocks)
    bitmap_set_bit (inside, bb->index);
  auto merge = [&] (tree name) {
    if (!name || TREE_CODE (name) != SSA_NAME || virtual_operand_p (name))
      return;
    const auto result = results.find (SSA_NAME_VERSION (name));
    tree merged = result == results.end () ? NULL_TREE : copy_ssa_name (name);
    redirect_uses (name, merged, inside);
    if (!merged)
      return;
    gphi *phi = create_phi_node (merged, from_old->dest);
    add_phi_arg (phi, name, from_old, UNKNOWN_LOCATION);
    add_phi_arg (phi, result->second, from_new, UNKNOWN_LOCATION);
  };

  for (basic_block bb : blocks)
    {
      for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        merge (gimple_phi_result (gsi.phi ()));
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        merge (gimple_get_lhs (gsi_stmt (gsi)));
    }
}

} // namespace

/* The region itself is neither copied nor changed, so the version that runs
   when a test fails is compiled just as it would be without the pass.  */
gcond *
version_region (const region &original, modelled_region &modelled,
                test_sequence &tests,
                const std::function<void (edge, basic_block)> &generate)
{
  const std::vector<basic_block> blocks
      = blocks_between (original.entry, original.exit);
  free_dominance_info (CDI_DOMINATORS);

  /* The region gets an entry and an exit of its own, to branch to and merge
     at.  */
  basic_block join = split_edge (original.exit);
  edge from_old = single_pred_edge (join);
  basic_block first = split_edge (original.entry);
  basic_block fallback = split_edge (single_succ_edge (first));
  remove_edge (single_succ_edge (first));

  basic_block passed = insert_tests (first, tests.release (), fallback,
                                     modelled.trees.location);
  basic_block done = new_block_after (passed, passed->count);
  edge place = make_single_succ_edge (passed, done, EDGE_FALLTHRU);
  edge from_new = make_single_succ_edge (done, join, EDGE_FALLTHRU);
  merge_values (blocks, load_results (modelled, done), from_old, from_new);

  generate (place, fallback);

  update_loop_tree ();
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  return as_a<gcond *> (last_stmt (first));
}

} // namespace peepx::loops::modelling
