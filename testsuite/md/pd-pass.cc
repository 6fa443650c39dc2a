// Offers each assignment to the match.pd patterns under test, after each of
// GCC's own forwprop passes.

#include "patterns.inc"

// clang-format off
#include "gcc-plugin.h"
#include "context.h"
#include "gimple-iterator.h"
// clang-format on

int plugin_is_GPL_compatible;

namespace
{

const pass_data patterns_data
    = { GIMPLE_PASS, "patterns", OPTGROUP_NONE, TV_NONE, PROP_ssa, 0, 0, 0, 0 };

void
try_patterns (gimple_stmt_iterator *place)
{
  gimple *statement = gsi_stmt (*place);
  if (!is_gimple_assign (statement) || gimple_assign_single_p (statement))
    return;
  gimple_match_op result;
  gimple_seq made = nullptr;
  if (gimple_simplify (statement, &result, &made, follow_all_ssa_edges,
                       follow_all_ssa_edges))
    if (tree value = maybe_push_res_to_seq (&result, &made))
      {
        gsi_insert_seq_before (place, made, GSI_SAME_STMT);
        gimple_assign_set_rhs_from_tree (place, value);
        update_stmt (gsi_stmt (*place));
      }
}

class patterns_pass : public gimple_opt_pass
{
public:
  patterns_pass () : gimple_opt_pass (patterns_data, g) {}

  opt_pass *clone () override { return new patterns_pass; }

  unsigned execute (function *fn) override
  {
    basic_block block = nullptr;
    FOR_EACH_BB_FN (block, fn)
      for (auto place = gsi_start_bb (block); !gsi_end_p (place);
           gsi_next (&place))
        try_patterns (&place);
    return 0;
  }
};

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  register_pass_info place
      = { new patterns_pass, "forwprop", 0, PASS_POS_INSERT_AFTER };
  register_callback (plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr,
                     &place);
  return 0;
}
