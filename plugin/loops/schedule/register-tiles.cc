/* Register tiling of a band.

     for each block of rows                 sized for the outer caches
       for each block of depths             sized for the panel
         for each tile's worth of lanes     the panel is packed once here
           for each tile's worth of rows
             the depths before the stretch, one instance at a time
             the stretch, in registers
             the depths after it, one instance at a time

   A stretch is a run of depths where the tile is full of one statement's
   instances and nothing else happens.  In a matrix product that is all of
   them.  In a triangular solver or a factorization it is all but the few near
   the diagonal, so the same code serves those.  */

#include "loops/schedule/kernel.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

/* A stretch that can never be this long is left to the plain loops.  */
constexpr int useful_stretch = 3;
constexpr std::size_t most_stretches = 3;

/* A size of strip that leaves a loop of the source in one piece.  */
std::int64_t
endless (const site &where)
{
  return 8 * where.symbols->model ().magnitude;
}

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
    if (task.nodes[n].kind == node_kind::read
        && (found->variations[n] & (by_lane | by_sum)) == by_lane
        && !is_steady (band, at, task.reads[task.nodes[n].index]))
      return std::nullopt;
  return found;
}

isl::set
depths_of (isl::set points, unsigned depth)
{
  int after = isl_set_dim (points.get (), isl_dim_set) - depth - 1;
  isl_set *rest
      = isl_set_project_out (points.release (), isl_dim_set, depth + 1, after);
  return isl_set_remove_divs (
      isl_set_project_out (rest, isl_dim_set, 0, depth));
}

/* The depths at which task AT fills BOX, alone, and reads no cell of the tile
   but its own.  */
isl::set
clear_depths (const graph &band, unsigned at, const isl::set &box,
              unsigned depth)
{
  const task &own = band.tasks[at];
  isl::set obstacles = isl_set_subtract (box.copy (), own.domain.copy ());
  for (const task &other : band.tasks)
    if (&other != &own)
      obstacles = isl_set_union (obstacles.release (), other.domain.copy ());
  for (const reference &read : own.reads)
    if (read.target == own.write.target && !read.is_same_cell (own.write))
      obstacles = isl_set_union (
          obstacles.release (),
          isl_map_domain (conflicts (own, read, own, own.write).release ()));
  return isl_set_subtract (
      depths_of (box, depth).release (),
      isl_set_coalesce (depths_of (obstacles, depth).release ()));
}

class register_tiler
{
public:
  register_tiler (const graph &band, const site &where,
                  const tile_design &design)
      : m_nest (band, where), m_symbols (*where.symbols), m_design (design),
        m_parts (design.parts)
  {
  }

  /* Makes each depth run the whole of SPANS, in STEPS steps.  */
  void set_window (std::vector<std::pair<symbol, span>> spans, index_expr steps)
  {
    m_tile.window = std::move (spans);
    m_tile.window_steps = std::move (steps);
  }

  std::optional<outcome> build (std::vector<std::optional<kernel>> kernels);

private:
  void add_loops ();
  void add_blocks ();
  void add_depths_outside_lanes ();
  void share_lanes ();
  std::int64_t block_rows (std::int64_t depths) const;
  bool find_stretches (unsigned at, kernel &kernel);
  isl::set full_lanes () const;
  code scan_rest ();

  nest m_nest;
  symbol_table &m_symbols;
  const tile_design &m_design;
  const roles &m_parts;
  register_tile_step m_tile;
  /* Every point of one tile, whether or not it is an instance.  */
  isl::set m_box;
  unsigned m_panel_bytes = 0;
};

/* Packing costs less the more rows share it, until their operands no longer
   stay in cache from one panel to the next.  */
std::int64_t
register_tiler::block_rows (std::int64_t depths) const
{
  std::int64_t row_bytes
      = depths * m_design.panel_row_bytes / m_design.shape.lanes ();
  std::int64_t rows = second_cache_bytes () * 5 / 8 / row_bytes;
  return tile_side (rows, m_design.shape.rows);
}

/* Gives each thread a share of the lanes.  */
void
register_tiler::share_lanes ()
{
  unsigned lanes = m_design.shape.lanes ();
  if (m_nest.where.wants_threads && m_nest.inside.is_parallel (*m_parts.lane))
    m_nest.add_strips (*m_parts.lane, endless (m_nest.where), lanes);
}

void
register_tiler::add_blocks ()
{
  std::int64_t depths = m_design.depths;
  if (m_tile.window.empty ())
    depths = tile_side (depths, depths > 16 ? 16 : 1);
  m_panel_bytes = depths * m_design.panel_row_bytes;
  if (m_nest.where.wants_threads && !m_nest.inside.is_parallel (*m_parts.row))
    share_lanes ();
  m_nest.add_strips (*m_parts.row, block_rows (depths), m_design.shape.rows);
  m_nest.where.wants_threads = false;
  m_tile.depths
      = m_nest.add_strips (m_parts.depth, depths, 1, m_tile.window_steps);
}

/* Each depth may be a stream of its own, and processors follow only a few.  */
void
register_tiler::add_depths_outside_lanes ()
{
  bool has_streams = false;
  for (const reference &read : busiest (m_nest.inside.tasks).reads)
    has_streams
        |= read.moves_with (*m_parts.lane) && read.jumps_along (m_parts.depth);
  share_lanes ();
  m_nest.where.wants_threads = false;
  m_tile.depths = m_nest.add_strips (
      m_parts.depth,
      tile_side (has_streams
                         && busiest (m_nest.inside.tasks)
                                .write.is_contiguous_along (*m_parts.lane)
                     ? 8
                     : 1024));
}

void
register_tiler::add_loops ()
{
  const tile_shape &shape = m_design.shape;
  const task &any = m_nest.inside.tasks.front ();
  m_box = isl_set_universe (isl_set_get_space (any.domain.get ()));
  auto confine = [&] (unsigned dimension, span strip) {
    m_box = within (m_symbols, m_box, dimension, strip);
    return strip;
  };
  std::set<std::optional<unsigned>> taken
      = { m_parts.row, m_parts.lane, m_parts.depth };
  for (auto [dimension, range] : m_tile.window)
    {
      taken.insert (dimension);
      confine (dimension, range);
    }
  for (unsigned d = 0; d < any.depth (); d++)
    if (!taken.count (d))
      {
        symbol counter = m_nest.add_loop (d);
        confine (d, { counter, counter });
        m_tile.fixed.emplace_back (d, counter);
      }

  if (m_parts.packs ())
    add_blocks ();
  else if (m_parts.lane)
    add_depths_outside_lanes ();
  if (m_parts.lane)
    m_tile.lanes = confine (*m_parts.lane,
                            m_nest.add_strips (*m_parts.lane, shape.lanes ()));
  if (m_parts.packs ())
    m_nest.add_step ({ new_panel_step{} });
  if (m_parts.row)
    m_tile.rows
        = confine (*m_parts.row, m_nest.add_strips (*m_parts.row, shape.rows));
  if (!m_parts.lane)
    m_tile.depths = m_nest.add_strips (m_parts.depth, endless (m_nest.where));
  confine (m_parts.depth, m_tile.depths);
  m_box = isl_set_intersect_params (m_box.release (),
                                    m_nest.where.context.copy ());
}

isl::set
register_tiler::full_lanes () const
{
  isl_aff *end = isl_aff_add_constant_si (
      m_symbols.value (m_tile.lanes.first).release (),
      m_design.shape.lanes () - 1);
  return isl_pw_aff_le_set (
      isl_pw_aff_from_aff (end),
      isl_pw_aff_from_aff (m_symbols.value (m_tile.lanes.last).release ()));
}

/* Returns whether the stretches of KERNEL leave nothing for plain loops.  */
bool
register_tiler::find_stretches (unsigned at, kernel &kernel)
{
  isl::set clear = isl_set_coalesce (
      clear_depths (m_nest.inside, at, m_box, m_parts.depth).release ());
  /* Only a panel can make up for missing lanes.  */
  if (!m_parts.row)
    clear
        = isl_set_intersect_params (clear.release (), full_lanes ().release ());
  for (isl::basic_set piece : pieces_of (clear))
    {
      isl::set depths = isl_set_from_basic_set (piece.copy ());
      if (isl_basic_set_dim (piece.get (), isl_dim_div) != 0
          || kernel.stretches.size () == most_stretches
          || isl::is_empty (
              large_enough (m_symbols, depths, { useful_stretch })))
        continue;
      piece = isl_set_simple_hull (isl_set_gist_params (
          depths.release (), m_nest.where.context.copy ()));
      if (auto ends = bounds_of (m_symbols, piece))
        kernel.stretches.push_back (
            { m_symbols.translate (piece), ends->low, ends->high });
    }
  return kernel.stretches.size () == 1
         && isl_set_n_basic_set (clear.get ()) == 1
         && isl::is_subset (depths_of (m_box, m_parts.depth), clear);
}

code
register_tiler::scan_rest ()
{
  m_tile.rest_depths.first = m_symbols.fresh ();
  m_tile.rest_depths.last = m_symbols.fresh ();
  graph rest = m_nest.inside;
  for (task &task : rest.tasks)
    task.domain
        = within (m_symbols, task.domain, m_parts.depth, m_tile.rest_depths);
  site where = m_nest.where;
  for (symbol end : { m_tile.rest_depths.first, m_tile.rest_depths.last })
    where.context = isl_set_params (
        within (m_symbols,
                isl_set_intersect_params (m_box.copy (), where.context.copy ()),
                m_parts.depth, { end, end })
            .release ());

  std::vector<unsigned> order;
  for (auto [dimension, counter] : m_tile.fixed)
    order.push_back (dimension);
  order.push_back (m_parts.depth);
  for (std::optional<unsigned> dimension : { m_parts.row, m_parts.lane })
    if (dimension)
      order.push_back (*dimension);
  return scan_band (rest, order, where,
                    m_parts.row ? loop_kind::brief : loop_kind::plain);
}

std::optional<outcome>
register_tiler::build (std::vector<std::optional<kernel>> kernels)
{
  m_tile.shape = m_design.shape;
  m_tile.row = m_parts.row;
  m_tile.depth = m_parts.depth;
  m_tile.lane = m_parts.lane;
  m_tile.panel_row_bytes = m_design.panel_row_bytes;
  add_loops ();

  bool is_covered = false;
  for (unsigned at = 0; at < kernels.size (); at++)
    if (std::optional<kernel> &kernel = kernels[at])
      {
        is_covered |= find_stretches (at, *kernel) && !kernel->gives_up_on_nan;
        kernel->what = m_symbols.translate (
            form_for_kernel (m_nest.inside.tasks[at]).body);
        if (!kernel->stretches.empty ())
          m_tile.kernels.push_back (*kernel);
      }
  if (m_tile.kernels.empty () || (!is_covered && !m_tile.window.empty ()))
    return std::nullopt;
  if (!is_covered)
    m_tile.rest = scan_rest ();

  outcome result;
  result.steps.push_back ({ m_tile });
  result.panel_bytes = m_panel_bytes;
  result.note ("register tiles of " + std::to_string (m_tile.shape.rows) + "x"
               + std::to_string (m_tile.shape.lanes ()));
  if (m_parts.packs ())
    result.note ("packing");
  return m_nest.around (std::move (result));
}

/* The sizes from which tiles are full enough to pay for their set-up.  */
isl::set
sizes_that_pay (const symbol_table &symbols, const graph &band,
                const task &main, const tile_design &design)
{
  const roles &parts = design.parts;
  const tile_shape &shape = design.shape;
  std::vector<std::int64_t> least (main.depth ());
  if (!parts.row)
    {
      least[*parts.lane] = shape.lanes () * (band.tasks.size () > 1 ? 8 : 2);
      least[parts.depth]
          = main.write.is_contiguous_along (*parts.lane) ? 4 : 32;
      return large_enough (symbols, main.domain, least, 96);
    }
  if (!parts.lane)
    {
      least[*parts.row] = shape.rows;
      least[parts.depth] = band.tasks.size () > 1 ? 128 : 48;
      return large_enough (symbols, main.domain, least);
    }
  /* Diagonals and neighbouring statements are done by plain loops.  */
  int scale = band.tasks.size () > 1 ? 3 : 1;
  least[*parts.row] = shape.rows * scale;
  least[*parts.lane] = std::max (shape.lanes () / 2, 4u) * scale;
  least[parts.depth] = 8 * scale;
  return large_enough (symbols, main.domain, least, 48 * scale);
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

/* How many points WINDOW has, if that is less than MOST.  */
index_expr
steps_up_to (const std::vector<std::pair<symbol, span>> &window,
             std::int64_t most)
{
  using op = index_expr::op;
  index_expr one = index_expr::constant (1), steps = one;
  auto clamped = [&] (const index_expr &e) {
    return index_expr::binary (op::min, index_expr::binary (op::max, e, one),
                               index_expr::constant (most));
  };
  for (auto [dimension, range] : window)
    steps = clamped (index_expr::binary (
        op::multiply, steps,
        clamped (index_expr::variable (range.last)
                 - index_expr::variable (range.first) + one)));
  return steps;
}

} // namespace

std::optional<outcome>
tile_for_registers (const graph &band, const site &where)
{
  for (const task &main : band.tasks)
    {
      std::optional<tile_design> design
          = design_tile (form_for_kernel (main).body);
      if (!design || !is_solid (main)
          || !kernel_for (band, &main - band.tasks.data (), *design))
        continue;
      isl::set worthwhile
          = sizes_that_pay (*where.symbols, band, main, *design);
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
  design->parts.depth = sums.front ();
  design->depths = panel_budget () / design->panel_row_bytes;

  nest outer (source, where);
  std::vector<std::pair<symbol, span>> window;
  for (auto d = sums.begin () + 1; d != sums.end (); ++d)
    window.emplace_back (*d, outer.add_strips (*d, endless (where)));
  index_expr steps = steps_up_to (window, design->depths + 1);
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
