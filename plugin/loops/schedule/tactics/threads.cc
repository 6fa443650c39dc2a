/* Shares the outer loop of a nest among threads, and changes nothing else.

     for (i...)                            for (i...) on threads
       for (j...)                            for (j...)
         b[i][j] = f (a[i][j]);                b[i][j] = f (a[i][j]);

   Other tactics get their threads from the loops that they add: see nest.h.
   This is for the nest that is good as it stands.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{

candidates
share_among_threads (problem &given)
{
  const dependence_graph &source = given.source;
  if (!given.where.wants_threads || common_loops (source.stmts) == 0
      || !source.is_parallel (0) || has_simd_sum (source.stmts))
    return {};
  nest outer (source, given.where);
  outer.add_loop (0);
  /* A loop that takes the threads clears this.  */
  if (outer.where.wants_threads)
    return {};
  return { outer.around (
      { scan_in_source_order (outer.inside, outer.where) }) };
}

} // namespace peepx::loops
