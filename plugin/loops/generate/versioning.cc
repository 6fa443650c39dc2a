#include "loops/generate/versioning.h"

#include "loops/cfg-update.h"

namespace peepx::loops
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

/* An empty block in the same loop as BEFORE, as yet without edges.  */
basic_block
new_block_after (basic_block before, profile_count count)
{
  basic_block bb = create_empty_bb (before);
  add_bb_to_loop (bb, before->loop_father);
  bb->count = count;
  return bb;
}

/* Makes the uses of NAME that follow JOIN see REPLACEMENT.  Without one, only
   the debugger can be using it there.  Other uses outside INSIDE follow an
   error exit, which only the original region takes.  */
void
redirect_uses (tree name, tree replacement, const_bitmap inside,
               basic_block join)
{
  auto follows_join = [join] (use_operand_p use) {
    auto *phi = dyn_cast<gphi *> (USE_STMT (use));
    return dominated_by_p (
        CDI_DOMINATORS,
        phi ? gimple_phi_arg_edge (phi, PHI_ARG_INDEX_FROM_USE (use))->src
            : gimple_bb (USE_STMT (use)),
        join);
  };
  imm_use_iterator users;
  gimple *user = nullptr;
  FOR_EACH_IMM_USE_STMT (user, users, name)
    {
      if (bitmap_bit_p (inside, gimple_bb (user)->index))
        continue;
      use_operand_p use = nullptr;
      bool is_lost = false;
      FOR_EACH_IMM_USE_ON_STMT (use, users)
        if (replacement && follows_join (use))
          SET_USE (use, replacement);
        else
          is_lost = is_gimple_debug (user);
      if (is_lost)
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
  calculate_dominance_info (CDI_DOMINATORS);
  auto merge = [&] (tree name) {
    if (!name || TREE_CODE (name) != SSA_NAME || virtual_operand_p (name))
      return;
    const auto result = results.find (SSA_NAME_VERSION (name));
    /* Only a live-out is used after the region, but for debug statements.  */
    tree merged = result == results.end () ? NULL_TREE : copy_ssa_name (name);
    redirect_uses (name, merged, inside, from_old->dest);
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
  free_dominance_info (CDI_DOMINATORS);
}

/* The position of the test that is taken to fail: the first on the sizes, or
   without one the first of all.  */
size_t
gate_of (const std::vector<modelling::test_sequence::test> &tests)
{
  size_t gate = tests.size ();
  for (size_t at = 0; at < tests.size (); at++)
    if (const auto &why = tests[at].why)
      {
        if (why->what == modelling::requirement::kind::sizes)
          return at;
        gate = std::min (gate, at);
      }
  return gate;
}

} // namespace

/* Ends FROM with a branch on `CONDITION CODE false'.  */
gcond *
versioned_region::branch (basic_block from, tree_code code, tree condition,
                          basic_block then, basic_block otherwise,
                          profile_probability taken)
{
  gcond *test = gimple_build_cond (code, condition, boolean_false_node,
                                   NULL_TREE, NULL_TREE);
  m_out.set_block (from);
  m_out.add (test);
  make_edge (from, then, EDGE_TRUE_VALUE)->probability = taken;
  make_edge (from, otherwise, EDGE_FALSE_VALUE)->probability = taken.invert ();
  return test;
}

/* Makes a loop from HEADER to LATCH, which leads to AFTER.  */
void
versioned_region::repeat (basic_block header, basic_block latch,
                          basic_block after,
                          const modelling::test_sequence::repetition &trips)
{
  edge entry = single_pred_edge (header);
  branch (latch, NE_EXPR, trips.goes_on, header, after,
          profile_probability::likely ());
  for (const auto &each : trips.variables)
    {
      gphi *phi = create_phi_node (each.now, header);
      add_phi_arg (phi, each.first, entry, m_out.location ());
      add_phi_arg (phi, each.next, find_edge (latch, header),
                   m_out.location ());
    }
}

/* Chains TESTS from FIRST, an empty block without successors.  Returns the
   block that is reached if none fails.  */
basic_block
versioned_region::insert_tests (basic_block first,
                                modelling::test_sequence &tests)
{
  using test = modelling::test_sequence::test;
  std::vector<test> all = tests.release ();
  /* A test that cannot fail is left for GCC's clean-up to remove.  */
  all.insert (all.begin (), test{ nullptr, boolean_true_node });
  all.push_back (all.front ());
  const size_t gate = gate_of (all);
  std::vector<basic_block> starts = { first };
  while (starts.size () <= all.size ())
    starts.push_back (new_block_after (starts.back (), profile_count::zero ()));

  for (size_t at = 0; at < all.size (); at++)
    {
      const test &each = all[at];
      basic_block bb = starts[at], next = starts[at + 1];
      /* These keep their own lines: some are copies of the source's.  */
      gimple_stmt_iterator end = gsi_last_bb (bb);
      gsi_insert_seq_after (&end, each.statements, GSI_CONTINUE_LINKING);
      const auto leaves = at == gate || each.skips
                              ? profile_probability::very_likely ()
                              : profile_probability::very_unlikely ();
      basic_block target
          = each.skips ? starts[at + each.skips + 1] : m_fallback;
      basic_block passed
          = each.repeats ? new_block_after (bb, bb->count) : next;
      branch (bb, each.skips ? NE_EXPR : EQ_EXPR, each.condition, target,
              passed, leaves);
      if (each.repeats)
        repeat (bb, passed, next, *each.repeats);
      next->count += bb->count.apply_probability (leaves.invert ());
      if (each.skips)
        target->count += bb->count.apply_probability (leaves);
      if (each.why)
        m_failures.emplace_back (bb, *each.why);
    }
  return starts.back ();
}

/* Returns the values of the live-outs after a call, by SSA version.  */
std::map<unsigned, tree>
versioned_region::load_results (modelling::modelled_region &modelled)
{
  std::map<unsigned, tree> results;
  m_out.set_block (m_done);
  for (const modelling::live_out &each : modelled.live_outs)
    {
      tree type = modelled.trees.element_of (modelled.model.arrays[each.array]);
      tree variable = create_tmp_var (type, "result");
      TREE_ADDRESSABLE (variable) = 1;
      suppress_warning (variable);
      modelled.trees.arrays[each.array].base = build_fold_addr_expr (variable);

      tree value = m_out.assign (variable);
      /* While the variable lives, no later call can be a sibling call.  */
      m_out.store (variable, build_clobber (type, CLOBBER_EOL));
      /* A name comes twice if it is complex, and the real part is first.  */
      tree &whole = results[SSA_NAME_VERSION (each.name)];
      whole = whole ? m_out.verbatim (COMPLEX_EXPR, TREE_TYPE (each.name),
                                      whole, value)
                    : value;
    }
  return results;
}

versioned_region::versioned_region (const region &original,
                                    modelling::modelled_region &modelled,
                                    modelling::test_sequence &tests)
    : m_out (modelled.trees.location), m_original (original)
{
  /* Found first, while the region still has one way in and one way out.  */
  const std::vector<basic_block> blocks
      = blocks_between (original.entry, original.exit);
  free_dominance_info (CDI_DOMINATORS);

  /* The region gets an entry and an exit of its own, to branch to and merge
     at.  */
  basic_block join = split_edge (original.exit);
  edge from_old = single_pred_edge (join);
  basic_block first = split_edge (original.entry);
  m_fallback = split_edge (single_succ_edge (first));
  remove_edge (single_succ_edge (first));
  m_original.entry = single_succ_edge (m_fallback);
  m_original.exit = from_old;

  basic_block passed = insert_tests (first, tests);
  m_first_test = as_a<gcond *> (last_stmt (first));
  m_last_test = as_a<gcond *> (last_stmt (single_pred (passed)));
  m_done = new_block_after (passed, passed->count);
  edge to_calls = make_single_succ_edge (passed, m_done, EDGE_FALLTHRU);
  edge from_new = make_single_succ_edge (m_done, join, EDGE_FALLTHRU);
  merge_values (blocks, load_results (modelled), from_old, from_new);

  /* The call goes between the last test and the loads of its results.  */
  m_open = split_edge (to_calls);
  remove_edge (single_succ_edge (m_open));
}

region
versioned_region::finish (gcall *call)
{
  m_out.set_block (m_open);
  m_out.add (call);
  if (tree has_run = gimple_call_lhs (call))
    branch (m_open, EQ_EXPR, has_run, m_fallback, m_done,
            m_failures.empty () ? profile_probability::very_likely ()
                                : profile_probability::very_unlikely ());
  else
    make_single_succ_edge (m_open, m_done, EDGE_FALLTHRU);
  update_loop_tree ();
  /* The calls are new stores, which now meet those of the region.  */
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  return m_original;
}

} // namespace peepx::loops
