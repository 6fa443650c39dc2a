// Applies the GIMPLE rules.
//
//     _1 = s * 4;                    _1 = s * 4;
//     _2 = _1 + 12;          =>      _3 = 0x9e377 >> _1;
//     _3 = 0x9e3779b9 >> _2;
//
// Each assignment is tried as the root of a match, definitions before uses.
// Most rules run late, where GCC's own folding will not undo them; those
// marked `early' prepare the ground for GCC's passes.

#include "rules/gimple/site.h"
#include "rules/matchers.h"
#include "support/pass.h"

#include <tree-ssa-dce.h>

namespace peepx
{
namespace rules
{

using matcher = bool (gimple_site &);

// After a change the walk goes back to the first new statement, since the
// result of one rule may be the match of another.  Most blocks see no change,
// so their length is counted only when one does.
static void
rewrite_block (basic_block bb, matcher apply, range_source &ranges,
               bitmap perhaps_unused)
{
  std::optional<rewrite_budget> budget;
  for (gimple_stmt_iterator i = gsi_start_bb (bb); !gsi_end_p (i);)
    {
      gassign *statement = dyn_cast<gassign *> (gsi_stmt (i));
      if (!statement || gimple_assign_single_p (statement))
        {
          gsi_next (&i);
          continue;
        }
      gimple_site site (statement, ranges, perhaps_unused);
      const location_t where = site.location ();
      if (!apply (site))
        {
          gsi_next (&i);
          continue;
        }
      if (!budget)
        {
          std::size_t length = 0;
          for (gimple_stmt_iterator j = gsi_start_nondebug_bb (bb);
               !gsi_end_p (j); gsi_next_nondebug (&j))
            length++;
          budget.emplace (length);
        }
      if (!budget->spend (where))
        return;
      i = gsi_for_stmt (site.first_new_statement ());
    }
}

template <matcher apply>
static unsigned
run_gimple_rules (function *fn)
{
  auto_bitmap perhaps_unused;
  {
    range_source ranges (fn);
    std::vector<int> order (n_basic_blocks_for_fn (fn));
    order.resize (
        pre_and_rev_post_order_compute_fn (fn, nullptr, order.data (), false));
    for (int index : order)
      rewrite_block (BASIC_BLOCK_FOR_FN (fn, index), apply, ranges,
                     perhaps_unused);
  }
  simple_dce_from_worklist (perhaps_unused);
  return 0;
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
