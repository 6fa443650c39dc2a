// Applies the GIMPLE rules.
//
//     _1 = s * 4;                    _1 = s * 4;
//     _2 = _1 + 12;          =>      _3 = 0x9e377 >> _1;
//     _3 = 0x9e3779b9 >> _2;
//
// Each assignment, PHI and condition is tried as the root of a match,
// definitions before uses.
// Most rules run late, where GCC's own folding will not undo them; those
// marked `early' prepare the ground for GCC's passes.

#include "rules/evidence.h"
#include "rules/gimple/site.h"
#include "rules/matchers.h"
#include "support/pass.h"

#include <tree-ssa-dce.h>

namespace peepx
{
namespace rules
{

using matcher = bool (gimple_site &);

// Offers each value that STATEMENT computes.  If a rule fires, gives the
// statements that are new or changed.
static std::optional<std::vector<gimple *>>
rewrite_statement (gimple *statement, matcher apply, function_edits &edits)
{
  tree result = NULL_TREE, condition = NULL_TREE;
  if (const gcond *branch = dyn_cast<gcond *> (statement))
    condition = condition_of (branch);
  else if (is_a<gphi *> (statement))
    result = gimple_phi_result (statement);
  else if (is_gimple_assign (statement) && !gimple_assign_single_p (statement))
    {
      result = gimple_assign_lhs (statement);
      if (COMPARISON_CLASS_P (gimple_assign_rhs1 (statement)))
        condition = gimple_assign_rhs1 (statement);
    }
  for (tree root : { condition, result })
    if (root && type_key_of (root) != 0)
      if (gimple_site site (statement, root, edits); apply (site))
        return site.changed ();
  return std::nullopt;
}

// What a rule has changed is offered again, since the result of one rule may be
// the match of another.
static void
rewrite_block (basic_block bb, matcher apply, function_edits &edits)
{
  std::vector<gimple *> pending; // The next one is last.
  for (auto i = gsi_last_nondebug_bb (bb); !gsi_end_p (i);
       gsi_prev_nondebug (&i))
    pending.push_back (gsi_stmt (i));
  for (auto i = gsi_start_nonvirtual_phis (bb); !gsi_end_p (i);
       gsi_next_nonvirtual_phi (&i))
    pending.push_back (i.phi ());

  rewrite_budget budget (pending.size ());
  while (!pending.empty ())
    {
      gimple *statement = pending.back ();
      pending.pop_back ();
      const location_t where = gimple_location (statement);
      if (const auto changed = rewrite_statement (statement, apply, edits))
        {
          if (!budget.spend (where))
            return;
          pending.insert (pending.end (), changed->rbegin (), changed->rend ());
        }
    }
}

template <matcher apply>
static unsigned
run_gimple_rules (function *fn)
{
  function_edits edits (fn);
  std::vector<int> order (n_basic_blocks_for_fn (fn));
  order.resize (
      pre_and_rev_post_order_compute_fn (fn, nullptr, order.data (), false));
  for (int index : order)
    rewrite_block (BASIC_BLOCK_FOR_FN (fn, index), apply, edits);
  edits.ranges.release ();
  simple_dce_from_worklist (edits.perhaps_unused);
  finish_places ();
  return edits.has_changed_branch ? TODO_cleanup_cfg : 0;
}

} // namespace rules

opt_pass *
make_rules_early_pass (gcc::context *context)
{
  return make_function_pass (
      context, pass_id::rules, GIMPLE_PASS, "peepx-rules-early",
      rules::run_gimple_rules<rules::apply_early_gimple_rule>);
}

opt_pass *
make_rules_late_pass (gcc::context *context)
{
  return make_function_pass (
      context, pass_id::rules, GIMPLE_PASS, "peepx-rules-late",
      rules::run_gimple_rules<rules::apply_late_gimple_rule>);
}

} // namespace peepx
