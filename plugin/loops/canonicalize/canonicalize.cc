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
   those that only help with addresses.  */
constexpr std::array<rewrite, 6> rewrites = { {
    { "loops with unreachable exits", fold_unreachable_exits },
    { "collapsed loops", unfold_collapsed_loops },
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
