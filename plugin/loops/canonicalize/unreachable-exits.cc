/* An assumption, such as the one in libstdc++'s vector::size, gives a loop a
   second exit:

     for (...)                              for (...)
       {                                      {
         if (finish - start < 0)                body;
           __builtin_unreachable ();          }
         body;
       }

   GCC deletes the test too, but only after this pass.  Until then it learns
   value ranges from it, so a test is folded only where it alone keeps a loop of
   a nest from being valid.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"
#include "loops/query/validity.h"

namespace peepx::loops
{
namespace
{

/* Whether EXIT is a way of a branch that leads only to
   __builtin_unreachable.  */
bool
is_unreachable (edge exit)
{
  return (exit->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE))
         && EDGE_COUNT (exit->dest->succs) == 0
         && gimple_seq_unreachable_p (bb_seq (exit->dest));
}

} // namespace

void
fold_unreachable_exits (rewrite_log &log)
{
  loop_validator validator;
  for (loop_p loop : loops_list (cfun, LI_FROM_INNERMOST))
    {
      if (!is_in_nest (loop) || !validator.refusal_of (loop)
          || validator.refusal_of (loop)->why != cause::several_exits)
        continue;
      std::vector<edge> unreachable;
      const std::vector<edge> exits = ordinary_exits (loop);
      std::copy_if (exits.begin (), exits.end (),
                    std::back_inserter (unreachable), is_unreachable);
      if (unreachable.empty () || exits.size () != unreachable.size () + 1
          || !log.claim (gimple_location (last_stmt (unreachable[0]->src))))
        continue;
      std::for_each (unreachable.begin (), unreachable.end (), never_take);
    }
  if (log.claimed () > 0)
    remove_dead_edges ();
}

} // namespace peepx::loops
