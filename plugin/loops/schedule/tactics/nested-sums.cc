/* Register tiles for a sum over several loops, which no band can hold.

     for (f...) for (x...)                 for each tile of rows F, lanes X
       for (c...) for (u...)                 keep out[F][X] in registers
         out[f][x] += w[f][c][u]             for (c...) for (u...)
                      * in[c][x + u];          add to all of them

   The terms must be added in their order, so the loops over c and u cannot be
   tiled together.  The first becomes the depth of the tile, and each step along
   it runs the whole of the others, the window.  A panel must hold at least one
   window.  Whether it does may be known only at run time, so there is other
   code for the case that it does not.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/registers/tiler.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

/* Whether the one statement of SOURCE depends on itself only along SUMS,
   through its own cell.  */
bool
only_sums (const dependence_graph &source, const std::vector<unsigned> &sums)
{
  const poly_stmt &only = source.stmts.front ();
  for (const reference &read : only.reads)
    if (read.target == only.write ().target
        && !read.is_same_cell (only.write ()))
      return false;
  for (unsigned d = 0; d < only.depth (); d++)
    if (!std::count (sums.begin (), sums.end (), d) && !source.is_parallel (d))
      return false;
  return !only.write ().is_unexpanded ();
}

/* Code for when the window is too long: the best with the first loop of the sum
   outside, or else the loops of the source.  */
candidate
without_window (const problem &given)
{
  ast_context apart = given.where;
  apart.has_long_window = true;
  const unsigned kept = loop_to_keep (*apart.env, given.source);
  if (candidates found = schedule_inside (given.source, apart, kept);
      !found.empty ())
    return std::move (found.front ());
  return { scan_in_source_order (given.source, given.where) };
}

} // namespace

candidates
tile_nested_sums (problem &given)
{
  const dependence_graph &source = given.source;
  const ast_context &where = given.where;
  const environment &env = *where.env;
  const poly_stmt &only = source.stmts.front ();
  const std::vector<unsigned> sums = reduction_dimensions (only, only.depth ());
  if (source.stmts.size () > 1 || sums.size () < 2 || where.has_long_window
      || !only_sums (source, sums))
    return {};
  std::optional<tile_design> design
      = design_tile (env, form_for_kernel (only).body);
  if (!design || !design->parts.packs ())
    return {};
  std::optional<kernel> kernel = kernel_for (env.target, source, 0, *design);
  if (!kernel)
    return {};
  kernel->jumping_reads.clear ();
  kernel->packed_by_row.clear ();
  design->parts.depth = sums.front ();
  design->depths = env.panel_budget () / design->panel_row_bytes;

  nest outer (source, where);
  std::vector<std::pair<symbol, span>> window;
  std::vector<bounds> sides;
  for (auto d = sums.begin () + 1; d != sums.end (); ++d)
    {
      span all = outer.add_strips (*d, whole_loop (where));
      window.emplace_back (*d, all);
      sides.push_back ({ index_expr::variable (all.first),
                         index_expr::variable (all.last) });
    }
  index_expr steps = points_in (sides, design->depths + 1, design->depths + 1);
  register_tiler tiler (outer.inside, outer.where, *design);
  tiler.set_window (window, steps);
  std::optional<candidate> result = tiler.build ({ kernel });
  if (!result)
    return {};

  branch_step choice;
  choice.condition = index_expr::binary (index_expr::op::at_most, steps,
                                         index_expr::constant (design->depths));
  choice.then = std::exchange (result->steps, {});
  candidate other = without_window (given);
  choice.otherwise = std::exchange (other.steps, {});
  result->add (std::move (other));
  result->steps.push_back ({ std::move (choice) });
  return { outer.around (std::move (*result)) };
}

} // namespace peepx::loops
