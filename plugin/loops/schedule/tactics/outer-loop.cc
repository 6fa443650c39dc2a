/* Keeps one loop as it is, and schedules what is inside it.

     for (t...) {                          for (t...) {
       for (j...) for (i...)                 for (i...) for (j...)
         b[i][j] = f (a[i][j]);                b[i][j] = f (a[i][j]);
       for (i...) for (j...)                 for (i...) for (j...)
         a[i][j] = g (b[n - i][j]);            a[i][j] = g (b[n - i][j]);
     }                                     }

   The outer loop ties the statements into one cluster, for which there is no
   band, or no one order that suits them all.  Within one iteration the
   dependences that it carries are gone, and the cluster falls apart.  */

#include "loops/schedule/registers/kernel.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{

/* The outermost, as a rule.  But a band can hold only one of the loops that sum
   into one cell, so the others go outside the loops that a tile needs.  */
unsigned
loop_to_keep (const environment &env, const dependence_graph &source)
{
  const poly_stmt &main = dominant (source.stmts);
  const std::vector<unsigned> sums
      = reduction_dimensions (main, common_loops (source.stmts));
  if (sums.size () < 2 || has_unexpanded_temporary (source.stmts))
    return 0;
  const std::optional<tile_design> design = design_tile (env, main);
  const bool is_outermost_needed
      = main.depth () == sums.size () + 1
        || (design && (design->parts.row == 0u || design->parts.lane == 0u));
  return is_outermost_needed && source.is_forward (sums.front ())
             ? sums.front ()
             : 0;
}

candidates
keep_outer_loop (problem &given)
{
  const dependence_graph &source = given.source;
  /* No tactic takes the single loops that a shallower nest would leave.  */
  if (common_loops (source.stmts) == 0 || depth_of (source.stmts) <= 2)
    return {};
  return schedule_inside (source, given.where,
                          loop_to_keep (*given.where.env, source));
}

} // namespace peepx::loops
