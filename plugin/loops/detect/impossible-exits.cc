/* An assumption, such as the one in libstdc++'s vector::size, gives a loop a
   second exit:

     if (finish - start < 0)
       __builtin_unreachable ();

   GCC deletes the test too, but only after this pass.  */

#include "loops/detect/impossible-exits.h"

#include "loops/detect/region.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

bool
is_impossible (edge exit)
{
  return (exit->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE))
         && EDGE_COUNT (exit->dest->succs) == 0
         && gimple_seq_unreachable_p (bb_seq (exit->dest));
}

void
never_take (edge exit)
{
  auto *test = as_a<gcond *> (last_stmt (exit->src));
  if (exit->flags & EDGE_TRUE_VALUE)
    gimple_cond_make_false (test);
  else
    gimple_cond_make_true (test);
  update_stmt (test);
}

} // namespace

bool
fold_impossible_exits (function *fn)
{
  detector faults;
  bool has_folded = false;
  for (loop_p loop : loops_list (fn, LI_FROM_INNERMOST))
    {
      if ((!loop->inner && loop_depth (loop) == 1) || !faults.fault (loop)
          || faults.fault (loop)->why != cause::several_exits)
        continue;
      std::vector<edge> impossible;
      const auto_vec<edge> exits = get_loop_exit_edges (loop);
      std::copy_if (exits.begin (), exits.end (),
                    std::back_inserter (impossible), is_impossible);
      if (impossible.empty () || exits.length () != impossible.size () + 1
          || !claim_change (pass_id::loops, fn->decl,
                            gimple_location (last_stmt (impossible[0]->src))))
        continue;
      std::for_each (impossible.begin (), impossible.end (), never_take);
      has_folded = true;
    }
  return has_folded;
}

} // namespace peepx::loops
