#include "loops/canonicalize/canonicalize.h"

#include "loops/canonicalize/collapsed-shape.h"
#include "loops/canonicalize/rewrites.h"
#include "loops/query/loop-tree.h"
#include "support/remarks.h"

namespace peepx::loops
{

namespace
{

struct rewrite
{
  /* What the dump says that it counts.  */
  const char *subject;
  void (*run) (rewrite_log &);
};

/* Most rewrites touch only nests that are otherwise valid.  So those that give
   a loop its single exit come first, then those that remove calls, and last
   those that only help with addresses.  Those that clean the CFG come before
   all that are undone.  */
constexpr std::array<rewrite, 11> rewrites = { {
    { "loops with unreachable exits", fold_unreachable_exits },
    { "arrays of constant length", place_constant_arrays },
    { "stack marks", drop_stack_marks },
    { "loops of one trip", peel_single_trips },
    { "counters in memory", promote_counters },
    { "collapsed loops", unfold_collapsed_loops },
    { "switches", lower_switches },
    { "loops with several bounds", join_exits },
    { "block calls", expand_block_calls },
    { "record copies", split_record_copies },
    { "nests that load through PHIs", split_phi_loads },
} };

} // namespace

bool
rewrite_log::claim (location_t where)
{
  const bool is_granted = claim_change (pass_id::loops, cfun->decl, where);
  m_claimed += is_granted;
  return is_granted;
}

void
delete_statement (gimple *stmt)
{
  gimple_stmt_iterator position = gsi_for_stmt (stmt);
  unlink_stmt_vdef (stmt);
  gsi_remove (&position, true);
  release_defs (stmt);
}

void
never_take (edge e)
{
  auto *test = as_a<gcond *> (last_stmt (e->src));
  if (e->flags & EDGE_TRUE_VALUE)
    gimple_cond_make_false (test);
  else
    gimple_cond_make_true (test);
  update_stmt (test);
}

void
remove_dead_edges ()
{
  loop_optimizer_finalize ();
  cleanup_tree_cfg ();
  loop_optimizer_init (LOOPS_NORMAL);
}

bool
may_have_nest (function *fn)
{
  if (has_nest (fn))
    return true;
  if (flag_openmp && loops_for_fn (fn))
    for (loop_p loop : loops_list (fn, 0))
      if (as_collapsed_loop (loop))
        return true;
  return false;
}

canonical_form
canonicalize ()
{
  canonical_form form;
  for (const rewrite &each : rewrites)
    {
      rewrite_log log (form);
      each.run (log);
      if (dump_file && log.claimed () > 0)
        fprintf (dump_file, "canonicalized %s: %u\n", each.subject,
                 log.claimed ());
    }
  return form;
}

void
restore (const canonical_form &form)
{
  std::for_each (form.undo_steps.rbegin (), form.undo_steps.rend (),
                 [] (const auto &undo) { undo (); });
}

} // namespace peepx::loops
