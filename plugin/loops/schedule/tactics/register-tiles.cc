/* Keeps a block of sums in registers while a reduction runs over them.

     for (i...)                            for each tile of 6 rows I, 8 lanes J
       for (j...)                            load c[I][J] into 12 vectors
         for (k...)                          for (k...)
           c[i][j] += a[i][k] * b[k][j];       c[I][J] += a[I][k] * b[k][J];
                                             store c[I][J]

   Each value that is loaded then serves a whole row or column of the tile, and
   the additions do not wait for each other.  The first statement of the band
   that has a tile decides its design; the others share it if they fit.
   registers/tiler.h shows the loops around the tile.  */

#include "loops/schedule/analysis/band.h"
#include "loops/schedule/registers/tiler.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{

candidates
tile_for_registers (problem &given)
{
  const environment &env = *given.where.env;
  const group &stmts = given.source.stmts;
  if (std::all_of (stmts.begin (), stmts.end (), [] (const poly_stmt &one) {
        return reduction_dimensions (one, one.depth ()).empty ();
      }))
    return given.decline ("no element is updated all along a loop");
  if (has_unexpanded_temporary (stmts))
    return {};
  if (!given.band ())
    return given.decline ("dependences fix the order of the loops");
  const dependence_graph &band = *given.band ();
  auto kernel_at = [&] (unsigned at, const tile_design &design) {
    return is_full_dimensional (band.stmts[at])
               ? kernel_for (env.target, band, at, design)
               : std::nullopt;
  };
  for (const poly_stmt &main : band.stmts)
    {
      const std::optional<tile_design> design
          = design_tile (env, form_for_kernel (main).body);
      if (!design || !kernel_at (&main - band.stmts.data (), *design))
        continue;
      std::vector<std::optional<kernel>> kernels;
      for (unsigned at = 0; at < band.stmts.size (); at++)
        kernels.push_back (kernel_at (at, *design));
      auto result = register_tiler (band, given.where, *design).build (kernels);
      if (!result)
        break;
      return { std::move (*result) };
    }
  return given.decline ("the update does not fit the vector registers");
}

} // namespace peepx::loops
