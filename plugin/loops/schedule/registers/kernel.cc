#include "loops/schedule/registers/kernel.h"

#include <set>

namespace peepx::loops
{
namespace
{

/* Fewer steps along the depth do not pay for loading and storing the tile.  */
constexpr unsigned fewest_panel_rows = 4;

/* The bits of `variation' for a value that MOVES along some dimensions.  A tile
   without rows has no panel, so there each lane is a cell of its own.  */
template <typename Moves>
unsigned
variation_of (const roles &parts, Moves moves)
{
  unsigned bits = 0;
  if (parts.row && moves (*parts.row))
    bits |= by_row;
  if (moves (parts.depth))
    bits |= by_depth;
  if (parts.lane && moves (*parts.lane))
    bits |= parts.row ? by_lane : by_lane | by_row;
  return bits;
}

/* For each node, how it varies.  In a matrix product:

     a[i][k]     by row and depth          a * b       by all three
     b[k][j]     by lane and depth         c[i][j]     by row, lane and sum  */
std::vector<unsigned>
variations_of (const poly_stmt &stmt, const roles &parts)
{
  std::vector<unsigned> all;
  for (const node &one : stmt.nodes)
    {
      unsigned bits = 0;
      if (one.kind == node_kind::read)
        {
          const reference &place = stmt.reads[one.index];
          bits = variation_of (
              parts, [&] (unsigned d) { return place.moves_with (d); });
          if (place.is_same_cell (stmt.write ()))
            bits |= by_sum;
        }
      else if (one.kind == node_kind::iterator)
        bits = variation_of (parts, [&] (unsigned d) {
          return isl_aff_involves_dims (stmt.counters[one.index].get (),
                                        isl_dim_in, d, 1)
                 != isl_bool_false;
        });
      for (unsigned operand : one.operands)
        bits |= all[operand];
      all.push_back (bits);
    }
  return all;
}

/* Whether no two points of a tile write the same cell.  In c[i + j] they
   would, and each register would hold only a part of that sum.  */
bool
has_distinct_cells (const poly_stmt &stmt, const roles &parts)
{
  isl::map cells = isl_map_from_multi_aff (stmt.write ().subscripts.copy ());
  for (unsigned d = 0; d < stmt.depth (); d++)
    if (d != parts.row && d != parts.lane)
      cells = isl_map_fix_si (cells.release (), isl_dim_in, d, 0);
  return isl_multi_aff_involves_locals (stmt.write ().subscripts.get ())
             == isl_bool_false
         && isl_map_is_injective (cells.get ()) == isl_bool_true;
}

/* The operands of the cells' updates that take arithmetic for each row, which
   vectors can do for several depths at once.  */
std::vector<unsigned>
worth_packing_by_row (const machine &target, const poly_stmt &stmt,
                      const kernel &kernel)
{
  std::vector<bool> is_in_order;
  std::set<unsigned> found;
  for (unsigned n = 0; n < stmt.nodes.size (); n++)
    {
      const node &one = stmt.nodes[n];
      is_in_order.push_back (
          !(kernel.variations[n] & by_depth) || kernel.is_adjacent_in_depth[n]
          || (!one.operands.empty ()
              && std::all_of (one.operands.begin (), one.operands.end (),
                              [&] (unsigned o) { return is_in_order[o]; })));
      for (unsigned operand : one.operands)
        if (const node &value = stmt.nodes[operand];
            is_per_cell (kernel.variations[n])
            && kernel.variations[operand] == (by_row | by_depth)
            && is_in_order[operand] && !value.operands.empty ()
            && !target.vector_widths (*value.type).empty ())
          found.insert (operand);
    }
  return { found.begin (), found.end () };
}

/* How vectors of WIDTH lanes would compute STMT, and what they would pack.
   Nothing if some value for each cell has no vector form.  */
std::optional<kernel>
analyze (const machine &target, const poly_stmt &stmt, const roles &parts,
         unsigned width)
{
  kernel result;
  result.variations = variations_of (stmt, parts);
  const scalar_type &like = stmt.write ().type ();
  /* Without a running value there is nothing to keep in registers.  */
  if (!(result.variations[stmt.value] & by_sum))
    return std::nullopt;
  std::set<unsigned> packed;
  for (unsigned n = 0; n < stmt.nodes.size (); n++)
    {
      const node &one = stmt.nodes[n];
      unsigned bits = result.variations[n];
      bool is_vector = !(bits & by_lane) || (bits & by_sum);
      if (one.kind == node_kind::read && !is_vector)
        is_vector = !(parts.row && (bits & by_row))
                    && stmt.reads[one.index].is_contiguous_along (*parts.lane);
      else if (!one.operands.empty () && (bits & by_lane))
        is_vector = target.has_vector_form (one, stmt.nodes, width, like);
      result.is_vector.push_back (is_vector);
      result.is_adjacent_in_depth.push_back (
          one.kind == node_kind::read
          && stmt.reads[one.index].is_contiguous_along (parts.depth));
      if (one.kind == node_kind::read && parts.packs ()
          && bits == (by_row | by_depth)
          && stmt.reads[one.index].jumps_along (parts.depth))
        result.jumping_reads.push_back (one.index);
      if (!is_per_cell (bits))
        continue;
      /* What stays the same all along the depth can be gathered beforehand.  */
      if (!is_vector
          && (parts.row || (bits & by_depth) || !one.operands.empty ()))
        return std::nullopt;
      /* What a cell takes from outside is broadcast or packed.  A mask can
         be neither, as its form depends on the comparison that made it.  */
      for (unsigned operand : one.operands)
        if (unsigned own = result.variations[operand]; !is_per_cell (own))
          {
            if (width > 1
                && stmt.nodes[operand].type->kind == type_kind::boolean)
              return std::nullopt;
            if (own & by_lane)
              packed.insert (operand);
          }
    }
  result.packed.assign (packed.begin (), packed.end ());
  if (parts.packs ())
    result.packed_by_row = worth_packing_by_row (target, stmt, result);
  result.has_adjacent_sums
      = !parts.lane || stmt.write ().is_contiguous_along (*parts.lane);
  return result;
}

/* Each packed value gets the room of the widest, so that all stay aligned.  */
unsigned
panel_row_bytes (const poly_stmt &stmt, const kernel &kernel, tile_shape shape)
{
  unsigned widest = 0;
  for (unsigned n : kernel.packed)
    widest = std::max<unsigned> (widest, stmt.nodes[n].type->bytes);
  return widest * kernel.packed.size () * shape.lanes ();
}

/* The cheapest tile with both rows and lanes, and its price.  */
std::optional<std::pair<double, tile_design>>
design_with_lanes (const environment &env, const poly_stmt &stmt,
                   const roles &parts)
{
  const machine &target = env.target;
  std::vector<unsigned> widths = target.vector_widths (stmt.write ().type ());
  /* Scalar registers still make a tile where vectors cannot.  */
  widths.push_back (1);
  std::optional<std::pair<double, tile_design>> best;
  for (unsigned width : widths)
    if (auto kernel = analyze (target, stmt, parts, width))
      {
        tile_design design{ parts, shape_for (target, stmt, *kernel, width) };
        design.panel_row_bytes = panel_row_bytes (stmt, *kernel, design.shape);
        if (design.panel_row_bytes == 0
            || design.panel_row_bytes * fewest_panel_rows > env.panel_budget ())
          continue;
        /* Half the cache is enough, unless the sums would then be stored too
           often.  */
        unsigned half = target.l1_cache_bytes / 2 / design.panel_row_bytes;
        design.depths = std::min (env.panel_budget () / design.panel_row_bytes,
                                  std::max (half, 256u));
        /* Those reads take a whole cache line a depth, beside the panel.  */
        if (!kernel->jumping_reads.empty () && kernel->has_adjacent_sums
            && design.depths >= 128)
          design.depths /= 2;
        double cost = cost_of (stmt, *kernel, design);
        if (!best || cost < best->first)
          best = { cost, design };
      }
  return best;
}

/* One row of sums, as for a filter.  Lanes that are not adjacent in memory pay
   only where GCC could not vectorize along the sum instead.  */
std::optional<tile_design>
design_without_rows (const machine &target, const poly_stmt &stmt,
                     unsigned depth)
{
  std::optional<tile_design> best;
  for (unsigned lane = stmt.depth (); lane-- > 0;)
    {
      roles parts{ depth, std::nullopt, lane };
      bool is_adjacent = stmt.write ().is_contiguous_along (lane);
      if (lane == depth || (best && !is_adjacent)
          || !has_distinct_cells (stmt, parts))
        continue;
      for (unsigned width : target.vector_widths (stmt.write ().type ()))
        if (analyze (target, stmt, parts, width)
            && (is_adjacent || !is_reorderable (stmt)))
          {
            best = tile_design{
              parts, { 1, stmt.nodes.size () > 20 ? 2u : 4u, width }
            };
            if (is_adjacent)
              return best;
            break;
          }
    }
  return best;
}

/* Rows alone pay where the source waits for each addition in turn, and memory
   is best read along the depth.  */
std::optional<tile_design>
design_without_lanes (const machine &target, const poly_stmt &stmt,
                      unsigned depth)
{
  unsigned streams = 0;
  for (const reference &read : stmt.reads)
    if (read.moves_with (depth) && read.jumps_along (depth))
      return std::nullopt;
  if (is_reorderable (stmt))
    return std::nullopt;
  for (unsigned row = stmt.depth (); row-- > 0;)
    {
      roles parts{ depth, row, std::nullopt };
      if (row == depth || !has_distinct_cells (stmt, parts)
          || !analyze (target, stmt, parts, 1))
        continue;
      bool is_vectorizable = true;
      for (const reference &read : stmt.reads)
        if (read.moves_with (row) && read.moves_with (depth))
          {
            streams++;
            is_vectorizable &= !read.jumps_along (row);
          }
      /* Then an interchange gives vectors, which beat a few scalar sums.  */
      if (is_vectorizable)
        return std::nullopt;
      return tile_design{ parts, { streams > 1 ? 4u : 8u, 1, 1 } };
    }
  return std::nullopt;
}

/* A call would send all the sums to memory and back.  */
bool
needs_a_call (const machine &target, const node &one)
{
  return target.is_library_call (one)
         || (one.type->kind == type_kind::complex
             && (one.code == opcode::mult || one.code == opcode::rdiv));
}

/* Vector units multiply and add pairs of short integers in one instruction,
   which GCC uses where both are read along the sum.  */
bool
is_short_dot_product (const machine &target, const poly_stmt &stmt,
                      unsigned depth)
{
  const scalar_type &sum = stmt.write ().type ();
  std::vector<unsigned> widths = target.vector_widths (sum);
  return sum.is_integral () && !widths.empty () && depth + 1 == stmt.depth ()
         && std::all_of (stmt.reads.begin (), stmt.reads.end (),
                         [&] (const reference &read) {
                           return !read.moves_with (depth)
                                  || (read.is_contiguous_along (depth)
                                      && read.element_bytes ()
                                             < stmt.write ().element_bytes ()
                                      && (read.element_bytes () == 2
                                          || widths.front () < 8));
                         });
}

/* STMT as a kernel of DESIGN, which may have been made for another.  */
std::optional<kernel>
fit_kernel (const machine &target, const poly_stmt &stmt,
            const tile_design &design)
{
  if (!is_tileable (target, stmt) || !reduces_along (stmt, design.parts.depth)
      || !has_distinct_cells (stmt, design.parts))
    return std::nullopt;
  std::vector<unsigned> widths = target.vector_widths (stmt.write ().type ());
  unsigned width = design.shape.width;
  if (width > 1 && !std::count (widths.begin (), widths.end (), width))
    return std::nullopt;
  auto result = analyze (target, stmt, design.parts, width);
  /* Its rows must fit in the panel's, and stay aligned.  */
  if (unsigned bytes
      = result ? panel_row_bytes (stmt, *result, design.shape) : 0;
      bytes > 0 && design.panel_row_bytes % bytes != 0)
    return std::nullopt;
  return result;
}

/* Whether each cell that READ gives to statement AT holds one value whenever
   that statement reads it, so that a copy made for one row is good for all.
   In a triangular solver x[k] is written, but always before it is read.  */
bool
is_stable (const dependence_graph &band, unsigned at, const reference &read)
{
  const poly_stmt &reader = band.stmts[at];
  bool is_written_before = false, is_written_after = false;
  for (const dependence &edge : band.dependences)
    {
      auto meets = [&] (const poly_stmt &writer, const isl::map &ordered) {
        return writer.write ().target == read.target
               && isl_map_is_disjoint (
                      conflicts (reader, read, writer, writer.write ()).get (),
                      ordered.get ())
                      != isl_bool_true;
      };
      if (edge.from == at)
        is_written_after |= meets (band.stmts[edge.to], edge.pairs);
      if (edge.to == at)
        is_written_before |= meets (band.stmts[edge.from],
                                    isl_map_reverse (edge.pairs.copy ()));
    }
  return !(is_written_before && is_written_after);
}

} // namespace

/* A guard that form_for_kernel could not turn into a selection needs a
   branch for each cell.  */
bool
is_tileable (const machine &target, const poly_stmt &stmt)
{
  return !stmt.guard
         && std::none_of (
             stmt.nodes.begin (), stmt.nodes.end (),
             [&] (const node &one) { return needs_a_call (target, one); });
}

/* The depth is the innermost loop along which STMT reduces.  Every pair of
   the others is priced as rows and lanes; only if none works does a tile
   make do with one of the two.  */
std::optional<tile_design>
design_tile (const environment &env, const poly_stmt &stmt)
{
  const machine &target = env.target;
  unsigned depth = stmt.depth ();
  while (depth > 0 && !reduces_along (stmt, depth - 1))
    depth--;
  if (depth-- == 0 || !is_tileable (target, stmt)
      || is_short_dot_product (target, stmt, depth))
    return std::nullopt;

  std::optional<std::pair<double, tile_design>> best;
  for (unsigned lane = stmt.depth (); lane-- > 0;)
    for (unsigned row = stmt.depth (); row-- > 0;)
      if (roles parts{ depth, row, lane }; row != lane && row != depth
                                           && lane != depth
                                           && has_distinct_cells (stmt, parts))
        if (auto next = design_with_lanes (env, stmt, parts);
            next && (!best || next->first < best->first))
          best = next;
  if (best)
    return best->second;
  if (auto design = design_without_rows (target, stmt, depth))
    return design;
  return design_without_lanes (target, stmt, depth);
}

std::optional<kernel>
kernel_for (const machine &target, const dependence_graph &band, unsigned at,
            const tile_design &design)
{
  kernel_form form = form_for_kernel (band.stmts[at]);
  const poly_stmt &stmt = form.body;
  std::optional<kernel> found = fit_kernel (target, stmt, design);
  /* Only the code for tiles that pack makes up for those two rewrites.  It
     tells a changed cell by comparing its bits in a general register.  */
  if (!found
      || ((form.stores_only_changes || form.gives_up_on_nan)
          && !design.parts.packs ())
      || (form.stores_only_changes
          && stmt.write ().element_bytes () > target.word_bytes))
    return std::nullopt;
  found->stores_only_changes = form.stores_only_changes;
  found->gives_up_on_nan = form.gives_up_on_nan;
  for (unsigned n = 0; design.parts.packs () && n < stmt.nodes.size (); n++)
    {
      unsigned bits = found->variations[n];
      bool is_copied = !(bits & by_row)
                       || (!(bits & by_lane) && !found->packed_by_row.empty ());
      if (stmt.nodes[n].kind != node_kind::read || !is_copied
          || is_stable (band, at, stmt.reads[stmt.nodes[n].index]))
        continue;
      /* Lanes must be packed, but rows can be computed as they are needed.  */
      if (!(bits & by_row))
        return std::nullopt;
      found->packed_by_row.clear ();
    }
  return found;
}

} // namespace peepx::loops
