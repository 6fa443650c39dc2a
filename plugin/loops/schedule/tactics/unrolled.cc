/* Runs a nest in the order of the source, for the sake of the unrolling that
   prepare/ has done.

     for (y...) for (x...)                 for (y...) for (x...) in vectors
       for (u < 5) for (v < 5)               out[y][x] += 25 terms;
         out[y][x] += w[u][v] * ...;

   With the window gone, the loop over x is innermost, and GCC vectorizes it. */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/ast/sizes.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{

candidates
vectorize_unrolled (problem &given)
{
  const dependence_graph &source = given.source;
  const environment &env = *given.where.env;
  const poly_stmt &main = dominant (source.stmts);
  const bool has_borders
      = std::any_of (source.stmts.begin (), source.stmts.end (),
                     [] (const poly_stmt &one) { return one.is_border; });
  /* GCC unrolls smaller windows itself, into the same code.  */
  if (!has_borders
      && int (main.nodes.size ()) * 5 < env.target.unrolled_insns * 3
      && !env.ignores_sizes)
    return {};
  const unsigned inner = main.depth () - 1;
  const dependence_graph alone
      = source.subgraph ({ unsigned (&main - source.stmts.data ()) });
  if (!main.write ().is_contiguous_along (inner)
      || !alone.is_parallel_innermost (inner))
    return {};
  const auto sizes = profitable_sizes (given.where, main.domain,
                                       { unrolling_threshold (main.depth ()) });
  if (!sizes)
    return {};
  if (!has_borders)
    return { { scan_in_source_order (source, given.where), *sizes } };
  /* In one loop with the borders, the inside would have their tests again.  */
  code steps;
  for (const std::vector<unsigned> &members : source.clusters ())
    append (steps,
            scan_in_source_order (source.subgraph (members), given.where));
  return { { std::move (steps), *sizes } };
}

} // namespace peepx::loops
