/* Decides which tasks of a group run in register tiles, and from what sizes. */

#include "loops/schedule/band.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/register-tiler.h"
#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

/* Whether each cell that READ gives to task AT holds one value whenever that
   task reads it, so that a copy made for one row is good for all.  */
bool
is_steady (const graph &band, unsigned at, const reference &read)
{
  const task &reader = band.tasks[at];
  bool is_written_before = false, is_written_after = false;
  for (const dependence &edge : band.dependences)
    {
      auto meets = [&] (const task &writer, const isl::map &ordered) {
        return writer.write.target == read.target
               && isl_map_is_disjoint (
                      conflicts (reader, read, writer, writer.write).get (),
                      ordered.get ())
                      != isl_bool_true;
      };
      if (edge.from == at)
        is_written_after |= meets (band.tasks[edge.to], edge.pairs);
      if (edge.to == at)
        is_written_before |= meets (band.tasks[edge.from],
                                    isl_map_reverse (edge.pairs.copy ()));
    }
  return !(is_written_before && is_written_after);
}

std::optional<kernel>
kernel_for (const graph &band, unsigned at, const tile_design &design)
{
  kernel_form form = form_for_kernel (band.tasks[at]);
  const task &task = form.body;
  std::optional<kernel> found = fit_kernel (task, design);
  if (!found
      || ((form.stores_only_changes || form.gives_up_on_nan)
          && !design.parts.packs ())
      || (form.stores_only_changes
          && task.write.element_bytes () > UNITS_PER_WORD))
    return std::nullopt;
  found->stores_only_changes = form.stores_only_changes;
  found->gives_up_on_nan = form.gives_up_on_nan;
  for (unsigned n = 0; design.parts.packs () && n < task.nodes.size (); n++)
    {
      unsigned bits = found->variations[n];
      bool is_copied = !(bits & by_row)
                       || (!(bits & by_lane) && !found->packed_by_row.empty ());
      if (task.nodes[n].kind != node_kind::read || !is_copied
          || is_steady (band, at, task.reads[task.nodes[n].index]))
        continue;
      if (!(bits & by_row))
        return std::nullopt;
      found->packed_by_row.clear ();
    }
  return found;
}

/* Sizes at which even partial or shallow tiles beat the source.  A row of a
   tile costs as much for few lanes as for all, so the source's row must hold
   enough work to outweigh it.  */
isl::set
thin_sizes (const symbol_table &symbols, const task &main,
            const tile_design &design)
{
  const roles &parts = design.parts;
  const unsigned width = design.shape.lanes ();
  auto from = [&] (unsigned row_tiles, unsigned lanes, unsigned depths) {
    std::vector<std::int64_t> least (main.depth ());
    least[*parts.row] = row_tiles * design.shape.rows;
    least[*parts.lane] = lanes;
    least[parts.depth] = depths;
    return large_enough (symbols, main.domain, least, 72).release ();
  };
  isl_set *sizes
      = isl_set_union (from (3, 8, 8), from (8, 3, std::max (2 * width, 32u)));
  /* GCC's own vectors do as well on a few long lines.  */
  const bool lanes_are_innermost = *parts.lane + 1 == main.depth ();
  return lanes_are_innermost
             ? sizes
             : isl_set_union (sizes, from (8, std::max (width, 8u), 3));
}

/* The sizes from which tiles are full enough to pay for their set-up.  */
isl::set
sizes_that_pay (const symbol_table &symbols, const graph &band, bool is_skewed,
                const task &main, const tile_design &design)
{
  const roles &parts = design.parts;
  const tile_shape &shape = design.shape;
  std::vector<std::int64_t> least (main.depth ());
  if (!parts.row)
    {
      least[*parts.lane] = shape.lanes ()
                           * (band.tasks.size () > 1 ? 8
                              : is_skewed            ? 24
                                                     : 2);
      least[parts.depth]
          = main.write.is_contiguous_along (*parts.lane) ? 4 : 32;
      return large_enough (symbols, main.domain, least, 96);
    }
  if (!parts.lane)
    {
      least[*parts.row] = shape.rows;
      least[parts.depth] = band.tasks.size () > 1 ? 80 : 32;
      return large_enough (symbols, main.domain, least);
    }
  /* Diagonals and neighbouring statements are done by plain loops, and sums
     that are not side by side take a slow way in and out.  */
  int scale = band.tasks.size () > 1 ? 3 : 1;
  bool is_adjacent = main.write.is_contiguous_along (*parts.lane);
  bool is_plain = scale == 1 && is_adjacent;
  least[*parts.row] = shape.rows * scale;
  least[*parts.lane] = std::max (shape.lanes () / 2, 4u) * scale;
  least[parts.depth] = is_plain ? 8 : is_adjacent ? 8 * scale : 16 * scale;
  isl_set *sizes
      = large_enough (symbols, main.domain, least, is_plain ? 30 : 48 * scale)
            .release ();
  if (!is_plain || constant_extent (main.domain, *parts.lane))
    return sizes;
  return isl_set_union (sizes, thin_sizes (symbols, main, design).release ());
}

/* Whether the one task of SOURCE depends on itself only along SUMS, through its
   own cell.  */
bool
only_sums (const graph &source, const std::vector<unsigned> &sums)
{
  const task &only = source.tasks.front ();
  for (const reference &read : only.reads)
    if (read.target == only.write.target && !read.is_same_cell (only.write))
      return false;
  for (unsigned d = 0; d < only.depth (); d++)
    if (!std::count (sums.begin (), sums.end (), d) && !source.is_parallel (d))
      return false;
  return !only.write.lacks_room ();
}

isl::set
sizes_for_nested_sums (const symbol_table &symbols, const task &only,
                       const tile_design &design,
                       const std::vector<unsigned> &sums)
{
  std::vector<std::int64_t> least (only.depth ());
  least[*design.parts.row] = design.shape.rows;
  least[*design.parts.lane] = std::max (design.shape.lanes () / 2, 4u);
  for (unsigned d : sums)
    least[d] = d == sums.front () ? 1 : 3;
  return large_enough (symbols, only.domain, least, 40);
}

} // namespace

std::optional<outcome>
tile_for_registers (const graph &band, const graph &source, const site &where)
{
  for (const task &main : band.tasks)
    {
      std::optional<tile_design> design
          = design_tile (form_for_kernel (main).body);
      if (!design || !is_solid (main)
          || !kernel_for (band, &main - band.tasks.data (), *design))
        continue;
      isl::set worthwhile = sizes_that_pay (
          *where.symbols, band, !is_band_already (source), main, *design);
      if (isl::is_empty (worthwhile) && !ignores_sizes ())
        continue;
      std::vector<std::optional<kernel>> kernels;
      for (unsigned at = 0; at < band.tasks.size (); at++)
        kernels.push_back (is_solid (band.tasks[at])
                               ? kernel_for (band, at, *design)
                               : std::nullopt);
      auto result = register_tiler (band, where, *design).build (kernels);
      if (result)
        result->worthwhile = worthwhile;
      return result;
    }
  return std::nullopt;
}

std::optional<outcome>
tile_nested_sums (const graph &source, const site &where)
{
  const task &only = source.tasks.front ();
  std::vector<unsigned> sums;
  for (unsigned d = 0; d < only.depth (); d++)
    if (reduces_along (only, d))
      sums.push_back (d);
  if (source.tasks.size () > 1 || sums.size () < 2 || where.has_long_window
      || !only_sums (source, sums))
    return std::nullopt;
  std::optional<tile_design> design = design_tile (form_for_kernel (only).body);
  if (!design || !design->parts.packs ())
    return std::nullopt;
  std::optional<kernel> kernel = kernel_for (source, 0, *design);
  isl::set worthwhile
      = sizes_for_nested_sums (*where.symbols, only, *design, sums);
  if (!kernel || (isl::is_empty (worthwhile) && !ignores_sizes ()))
    return std::nullopt;
  kernel->jumping_reads.clear ();
  kernel->packed_by_row.clear ();
  design->parts.depth = sums.front ();
  design->depths = panel_budget () / design->panel_row_bytes;

  nest outer (source, where);
  std::vector<std::pair<symbol, span>> window;
  std::vector<bounds> sides;
  for (auto d = sums.begin () + 1; d != sums.end (); ++d)
    {
      span all = outer.add_strips (*d, endless (where));
      window.emplace_back (*d, all);
      sides.push_back ({ index_expr::variable (all.first),
                         index_expr::variable (all.last) });
    }
  index_expr steps = points_in (sides, design->depths + 1, design->depths + 1);
  register_tiler tiler (outer.inside, outer.where, *design);
  tiler.set_window (window, steps);
  std::optional<outcome> result = tiler.build ({ kernel });
  if (!result)
    return std::nullopt;

  branch_step choice;
  choice.condition = index_expr::binary (index_expr::op::at_most, steps,
                                         index_expr::constant (design->depths));
  choice.then = std::exchange (result->steps, {});
  site apart = where;
  apart.has_long_window = true;
  outcome other = schedule_inside_loop (source, apart);
  choice.otherwise = other.worthwhile ? std::exchange (other.steps, {})
                                      : scan_in_source_order (source, where);
  result->worthwhile = worthwhile;
  result->add (std::move (other));
  result->steps.push_back ({ std::move (choice) });
  return outer.around (std::move (*result));
}

} // namespace peepx::loops
