/* Splits an inner loop at the one iteration that keeps it from vectorizing.

     for (j...)                            for (j < k)  d[j] = f (d[j], d[k]);
       d[j] = f (d[j], d[k]);                           d[k] = f (d[k], d[k]);
                                           for (j > k)  d[j] = f (d[j], d[k]);

   This is the shape of Floyd and Warshall's shortest paths.  Every iteration
   reads the pivot d[k] and one writes it, so the loop is not parallel; but the
   parts on either side are.  A deeper nest comes here once outer-loop.cc has
   taken all loops but two.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

/* The instances of WHOLE before, at and after the one that writes the cell that
   PIVOT reads throughout the inner loop.  */
group
split_around (const poly_stmt &whole, const reference &pivot)
{
  unsigned inner = whole.depth () - 1;
  isl::map same_row = conflicts (whole, pivot, whole, whole.write ());
  for (unsigned d = 0; d < inner; d++)
    same_row
        = isl_map_equate (same_row.release (), isl_dim_in, d, isl_dim_out, d);
  isl::set before = isl_map_domain (isl_map_order_lt (
      same_row.copy (), isl_dim_in, inner, isl_dim_out, inner));
  isl::set up_to = isl_map_domain (isl_map_order_le (
      same_row.copy (), isl_dim_in, inner, isl_dim_out, inner));

  group parts (3, whole);
  parts[0].domain = before;
  parts[1].domain = isl_set_subtract (up_to.copy (), before.copy ());
  parts[2].domain = isl_set_subtract (whole.domain.copy (), up_to.copy ());
  for (unsigned at = 0; at < parts.size (); at++)
    {
      parts[at].domain = isl_set_coalesce (parts[at].domain.release ());
      parts[at].loops.back () = at;
    }
  return parts;
}

} // namespace

candidates
split_at_pivot (problem &given)
{
  const dependence_graph &source = given.source;
  const poly_stmt &whole = source.stmts.front ();
  unsigned inner = whole.depth () - 1;
  if (source.stmts.size () > 1 || whole.depth () != 2
      || !whole.write ().is_contiguous_along (inner)
      || whole.write ().is_unexpanded ()
      || source.is_parallel_innermost (inner))
    return {};
  for (const reference &read : whole.reads)
    {
      if (read.target != whole.write ().target || read.moves_with (inner))
        continue;
      dependence_graph parts = find_dependences (split_around (whole, read));
      if (!parts.subgraph ({ 0 }).is_parallel_innermost (inner)
          || !parts.subgraph ({ 2 }).is_parallel_innermost (inner))
        continue;
      return { { scan_in_source_order (parts, given.where), { "splitting" } } };
    }
  return {};
}

} // namespace peepx::loops
