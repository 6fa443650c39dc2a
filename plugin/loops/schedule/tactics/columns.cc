/* Moves a loop over independent columns inside the next, even though the nest
   forms no band.

     for (c...)                            for (i = n - 1; i >= 0; i--)
       for (i = n - 1; i >= 0; i--)          (the best candidate for)
         for (k = i + 1; k < n; k++)           for (c...) for (k...)
           x[i][c] -= u[i][k] * x[k][c];         x[i][c] -= u[i][k] * x[k][c];

   This is back substitution for many right-hand sides.  Each x[i] needs the
   later rows finished, and takes them in rising order, so i and k cannot be
   tiled together.  But for one i, the columns are adjacent and fill vectors. */

#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{

candidates
sink_columns (problem &given)
{
  const dependence_graph &source = given.source;
  if (depth_of (source.stmts) <= 2 || common_loops (source.stmts) < 2
      || !dominant (source.stmts).write ().is_contiguous_along (0)
      || has_unexpanded_temporary (source.stmts) || !source.is_parallel (0)
      || !source.is_forward (1))
    return {};
  return schedule_inside (source, given.where, 1);
}

} // namespace peepx::loops
