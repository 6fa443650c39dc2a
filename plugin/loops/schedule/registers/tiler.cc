#include "loops/schedule/registers/tiler.h"

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/registers/ragged.h"

#include <set>

namespace peepx::loops
{
namespace
{

/* A stretch that can never be this long is left to the plain loops.  */
constexpr int useful_stretch = 3;
/* The code compares all stretches for each tile.  */
constexpr std::size_t most_stretches = 3;

/* In a narrower tile, the plain loops are too short for GCC's vectors.  */
constexpr unsigned fewest_lanes_for_vectors = 16;

/* More panels than these gain nothing.  */
constexpr unsigned most_outer_panels = 12;

/* The room for panels that lie in the second cache.  */
std::int64_t
outer_panel_bytes (const environment &env)
{
  return std::min<std::int64_t> (env.buffer_bytes / 5 * 3,
                                 env.target.l2_cache_bytes / 2);
}

/* The values of dimension DEPTH in POINTS, or a few more.  */
isl::set
depths_of (isl::set points, unsigned depth)
{
  int after = isl_set_dim (points.get (), isl_dim_set) - depth - 1;
  isl_set *rest
      = isl_set_project_out (points.release (), isl_dim_set, depth + 1, after);
  return isl_set_remove_divs (
      isl_set_project_out (rest, isl_dim_set, 0, depth));
}

/* Whether the set DEPTHS can have LENGTH values, for some parameters.  */
bool
can_reach (const isl::set &depths, int length)
{
  return !isl::is_empty (
      isl_set_lower_bound_si (isl_map_deltas (isl_map_from_domain_and_range (
                                  depths.copy (), depths.copy ())),
                              isl_dim_set, 0, length - 1));
}

/* The depths at which statement AT has BOX to itself, reads no cell of the tile
   but its own, and may run at all the points, as it may at those of FILLED.
   For a tile of rows I in a forward substitution, k < i:

     k < I.first           every row has an instance: clear
     k >= I.first          some rows have none, and row k is in registers  */
isl::set
clear_depths (const dependence_graph &band, unsigned at, const isl::set &filled,
              const isl::set &box, unsigned depth)
{
  const poly_stmt &own = band.stmts[at];
  isl::set obstacles = isl_set_subtract (box.copy (), filled.copy ());
  for (const poly_stmt &other : band.stmts)
    if (&other != &own)
      obstacles = isl_set_union (obstacles.release (), other.domain.copy ());
  for (const reference &read : own.reads)
    if (read.target == own.write ().target && !read.is_same_cell (own.write ()))
      obstacles = isl_set_union (
          obstacles.release (),
          isl_map_domain (conflicts (own, read, own, own.write ()).release ()));
  return isl_set_subtract (
      depths_of (box, depth).release (),
      isl_set_coalesce (depths_of (obstacles, depth).release ()));
}

/* Makes all loops of STEPS brief, but those that do the work of one of KERNELS
   on adjacent cells.  They are too short to be worth aligning.  */
void
vectorize_only_updates (code &steps, const std::vector<kernel> &kernels)
{
  for (step &one : steps)
    if (auto *branch = std::get_if<branch_step> (&one.action))
      {
        vectorize_only_updates (branch->then, kernels);
        vectorize_only_updates (branch->otherwise, kernels);
      }
    else if (auto *loop = std::get_if<loop_step> (&one.action))
      {
        vectorize_only_updates (loop->body, kernels);
        const auto *run = std::exchange (loop->has_adjacent_stores, false)
                              ? std::get_if<run_step> (&loop->body[0].action)
                              : nullptr;
        auto is_like = [&] (const kernel &each) {
          return run && run->what->origin == each.what->origin
                 && each.loads_lanes_in_order ();
        };
        if (std::none_of (kernels.begin (), kernels.end (), is_like))
          loop->kind = loop_kind::brief;
      }
}

} // namespace

/* Packing costs less the more rows share it, until their operands no longer
   stay in cache from one panel to the next.  That is no loss if many panels
   have used them by then.  */
std::int64_t
register_tiler::block_rows (std::int64_t depths) const
{
  constexpr std::int64_t many_rows = 1536;
  if (m_tile.panels > most_panels)
    return m_env.tile_side (many_rows, m_design.shape.rows);
  std::int64_t row_bytes
      = depths * m_design.panel_row_bytes / m_design.shape.lanes ();
  std::int64_t rows = m_env.target.l2_cache_bytes * 3 / 8 / row_bytes;
  return m_env.tile_side (rows, m_design.shape.rows);
}

/* Gives each thread a share of the lanes.  */
void
register_tiler::share_lanes ()
{
  unsigned lanes = m_design.shape.lanes ();
  if (m_nest.where.wants_threads && m_nest.inside.is_parallel (*m_parts.lane))
    m_nest.add_strips (*m_parts.lane, whole_loop (m_nest.where), lanes);
}

/* Several short panels side by side let each row's operands serve several
   tiles while they are in the first cache.  For a lone statement they fill half
   of the second, from which they stream fast enough.  */
void
register_tiler::size_panels (std::vector<std::optional<kernel>> &kernels)
{
  constexpr unsigned shortest_panel = 128;
  const group &stmts = m_nest.inside.stmts;
  unsigned steps = m_design.depths;
  unsigned room = m_env.panel_budget () / m_design.panel_row_bytes;
  bool packs_rows
      = std::any_of (kernels.begin (), kernels.end (), [] (const auto &one) {
          return one && !one->packed_by_row.empty ();
        });
  const bool is_in_memory = !dominant (stmts).write ().slot;
  const unsigned outer_room
      = outer_panel_bytes (m_env) / m_design.panel_row_bytes;
  if (stmts.size () == 1 && is_in_memory
      && outer_room / shortest_panel > most_panels)
    {
      room = outer_room;
      m_tile.panels = std::min (room / shortest_panel, most_outer_panels);
    }
  else if ((stmts.size () == 1 || packs_rows) && is_in_memory)
    m_tile.panels = std::clamp (room / shortest_panel, 1u, most_panels);
  steps = std::min (steps, packs_rows ? shortest_panel : steps);
  steps = std::min (steps, room / m_tile.panels);
  steps = m_env.tile_side (steps, steps > 16 ? 16 : 1);
  m_tile.panel_steps = steps;

  /* Packing by row is optional, so a kernel that would overrun does without. */
  unsigned for_rows = 0;
  for (unsigned at = 0; at < kernels.size (); at++)
    if (std::optional<kernel> &one = kernels[at])
      {
        const poly_stmt body = form_for_kernel (stmts[at]).body;
        unsigned bytes = 0;
        for (unsigned n : one->packed_by_row)
          bytes += m_design.shape.rows
                   * next_multiple (steps * body.nodes[n].type->bytes, 16);
        if (bytes > m_env.row_panel_budget ())
          one->packed_by_row.clear ();
        else
          for_rows = std::max (for_rows, bytes);
      }
  m_panel_bytes = m_tile.panels * steps * m_design.panel_row_bytes + for_rows;
}

/* The two outer loops of a tile that packs.  Threads take rows if they can, so
   that each packs a panel for as many rows as possible.  */
void
register_tiler::add_blocks ()
{
  std::int64_t depths = m_tile.panel_steps;
  if (m_nest.where.wants_threads && !m_nest.inside.is_parallel (*m_parts.row))
    share_lanes ();
  m_nest.add_strips (*m_parts.row, block_rows (depths), m_design.shape.rows);
  m_nest.where.wants_threads = false;
  m_tile.depths = m_nest.add_strips (m_parts.depth, depths, 1);
}

/* Each depth may be a stream of its own, and processors follow only a few.  */
void
register_tiler::add_depths_outside_lanes ()
{
  bool has_streams = false;
  for (const reference &read : dominant (m_nest.inside.stmts).reads)
    has_streams
        |= read.moves_with (*m_parts.lane) && read.jumps_along (m_parts.depth);
  share_lanes ();
  m_nest.where.wants_threads = false;
  m_tile.depths = m_nest.add_strips (
      m_parts.depth,
      m_env.tile_side (has_streams
                               && dominant (m_nest.inside.stmts)
                                      .write ()
                                      .is_contiguous_along (*m_parts.lane)
                           ? 8
                           : 1024));
}

/* The loops over single tiles.  A panel is stale whenever the loop over its
   lanes, or its rows, moves on.  */
void
register_tiler::add_tiles ()
{
  const tile_shape &shape = m_design.shape;
  if (m_parts.lane)
    m_tile.lanes = m_tile.panel_lanes
        = m_nest.add_strips (*m_parts.lane, shape.lanes () * m_tile.panels);
  if (m_parts.packs ())
    m_nest.add_step ({ new_panel_step{ m_tile.panels } });
  if (m_parts.row)
    m_tile.rows = m_nest.add_strips (*m_parts.row, shape.rows);
  if (m_parts.packs ())
    m_nest.add_step ({ new_panel_step{} });
  if (m_tile.panels > 1)
    m_tile.lanes
        = m_nest.subdivide (*m_parts.lane, m_tile.panel_lanes, shape.lanes ());
  if (!m_parts.lane)
    m_tile.depths
        = m_nest.add_strips (m_parts.depth, whole_loop (m_nest.where));
}

/* Dimensions that play no part in the tile become plain loops outside it.  */
void
register_tiler::add_loops ()
{
  const poly_stmt &any = m_nest.inside.stmts.front ();
  m_box = isl_set_universe (isl_set_get_space (any.domain.get ()));
  auto confine = [&] (unsigned dimension, span strip) {
    m_box = within (m_symbols, m_box, dimension, strip);
  };
  std::set<std::optional<unsigned>> taken
      = { m_parts.row, m_parts.lane, m_parts.depth };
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
  add_tiles ();
  if (m_parts.lane)
    confine (*m_parts.lane, m_tile.lanes);
  if (m_parts.row)
    confine (*m_parts.row, m_tile.rows);
  confine (m_parts.depth, m_tile.depths);
  m_box = isl_set_intersect_params (m_box.release (),
                                    m_nest.where.context.copy ());
}

/* The tiles that the edge of the domain does not cut short.  */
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
  isl::set filled = m_nest.inside.stmts[at].domain;
  if (auto wider = kernel.gives_up_on_nan
                       ? std::nullopt
                       : square_off (m_symbols, m_band, at, m_design))
    {
      filled = wider->points;
      kernel.ragged = wider->ends;
    }
  isl::set clear = isl_set_coalesce (
      clear_depths (m_nest.inside, at, filled, m_box, m_parts.depth)
          .release ());
  /* Only a panel can make up for missing lanes.  */
  if (!m_parts.row)
    clear
        = isl_set_intersect_params (clear.release (), full_lanes ().release ());
  for (isl::basic_set piece : pieces_of (clear))
    {
      isl::set depths = isl_set_from_basic_set (piece.copy ());
      if (isl_basic_set_dim (piece.get (), isl_dim_div) != 0
          || kernel.stretches.size () == most_stretches
          || !can_reach (depths, useful_stretch))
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

/* Plain loops over all statements, for any range of depths of one tile.  */
code
register_tiler::scan_rest ()
{
  m_tile.rest_depths.first = m_symbols.fresh ();
  m_tile.rest_depths.last = m_symbols.fresh ();
  dependence_graph rest = m_nest.inside;
  for (poly_stmt &stmt : rest.stmts)
    stmt.domain
        = within (m_symbols, stmt.domain, m_parts.depth, m_tile.rest_depths);
  ast_context where = m_nest.where;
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
  if (!m_parts.row)
    return scan_band (rest, order, where);
  if (m_design.shape.lanes () < fewest_lanes_for_vectors)
    return scan_band (rest, order, where, loop_kind::brief);
  code steps = scan_band (rest, order, where);
  vectorize_only_updates (steps, m_tile.kernels);
  return steps;
}

std::optional<candidate>
register_tiler::build (std::vector<std::optional<kernel>> kernels)
{
  m_tile.shape = m_design.shape;
  m_tile.row = m_parts.row;
  m_tile.depth = m_parts.depth;
  m_tile.lane = m_parts.lane;
  m_tile.panel_row_bytes = m_design.panel_row_bytes;
  if (m_parts.packs ())
    size_panels (kernels);
  add_loops ();

  /* A kernel that may give up needs the plain loops to fall back on.  */
  bool is_covered = false;
  for (unsigned at = 0; at < kernels.size (); at++)
    if (std::optional<kernel> &kernel = kernels[at])
      {
        is_covered |= find_stretches (at, *kernel) && !kernel->gives_up_on_nan;
        kernel->what = m_symbols.translate (
            form_for_kernel (m_nest.inside.stmts[at]).body);
        if (!kernel->stretches.empty ())
          m_tile.kernels.push_back (*kernel);
      }
  if (m_tile.kernels.empty ())
    return std::nullopt;
  if (!is_covered)
    m_tile.rest = scan_rest ();

  candidate result;
  result.steps.push_back ({ m_tile });
  result.panel_bytes = m_panel_bytes;
  result.note ("register tiles of " + std::to_string (m_tile.shape.rows) + "x"
               + std::to_string (m_tile.shape.lanes ()));
  if (m_parts.packs ())
    result.note ("packing");
  return m_nest.around (std::move (result));
}

} // namespace peepx::loops
