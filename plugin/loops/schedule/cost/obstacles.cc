#include "loops/schedule/cost/obstacles.h"

#include <map>
#include <set>

namespace peepx::loops
{
namespace
{

/* Adds to FOUND what meets PART, whose statements share one loop over INNER. */
void
add_obstacles (obstacles &found, const dependence_graph &part, unsigned inner)
{
  bool is_parallel = part.is_parallel_innermost (inner);
  bool has_chain = false, is_slow = false;
  /* Accesses to one array mostly share their cache lines.  */
  std::set<const array *> jumping;
  for (const poly_stmt &stmt : part.stmts)
    {
      /* It runs once for a whole loop of the others.  */
      if (!is_full_dimensional (stmt))
        continue;
      found.gaps
          += !stmt.write ().jumps_along (inner)
             && std::abs (stmt.write ().step_along (inner).value_or (0)) > 1;
      for (const reference *place : stmt.references ())
        if (place->is_in_memory () && place->jumps_along (inner)
            && jumping.insert (place->target).second)
          found.jumps += place == &stmt.write () ? 2 : 1;
      /* GCC vectorizes a lone sum that it may reorder, despite the
         dependence.  */
      if (!is_parallel
          && !(part.stmts.size () == 1 && reduces_along (stmt, inner)
               && is_reorderable (stmt)))
        {
          has_chain = true;
          is_slow |= stmt.write ().type ().is_floating ();
        }
      found.tests += stmt.guard_moves_with (inner);
      if (auto extent = constant_extent (stmt.domain, inner))
        found.short_loops += *extent < 8;
    }
  found.chains += has_chain;
  found.slow_chains += is_slow;
}

} // namespace

obstacles
obstacles_in_band (dependence_graph band, unsigned inner)
{
  for (unsigned d = 0; d < depth_of (band.stmts); d++)
    if (d != inner)
      band.enter (d);
  obstacles found;
  for (const std::vector<unsigned> &members : band.clusters ())
    add_obstacles (found, band.subgraph (members), inner);
  return found;
}

obstacles
obstacles_in_source (const dependence_graph &source)
{
  unsigned depth = depth_of (source.stmts);
  std::map<unsigned, std::vector<unsigned>> by_loop;
  for (unsigned t = 0; t < source.stmts.size (); t++)
    if (source.stmts[t].depth () == depth)
      by_loop[source.stmts[t].loops.back ()].push_back (t);
  obstacles found;
  for (const auto &[loop, members] : by_loop)
    add_obstacles (found, source.subgraph (members), depth - 1);
  return found;
}

} // namespace peepx::loops
