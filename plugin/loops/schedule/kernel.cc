#include "loops/schedule/kernel.h"

#include "loops/schedule/calls.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{
namespace
{

/* Fewer steps along the depth do not pay for loading and storing the tile.  */
constexpr unsigned fewest_panel_rows = 4;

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

std::vector<unsigned>
variations_of (const task &task, const roles &parts)
{
  std::vector<unsigned> all;
  for (const node &one : task.nodes)
    {
      unsigned bits = 0;
      if (one.kind == node_kind::read)
        {
          const reference &place = task.reads[one.index];
          bits = variation_of (
              parts, [&] (unsigned d) { return place.moves_with (d); });
          if (place.is_same_cell (task.write))
            bits |= by_sum;
        }
      else if (one.kind == node_kind::iterator)
        bits = variation_of (parts, [&] (unsigned d) {
          return isl_aff_involves_dims (task.counters[one.index].get (),
                                        isl_dim_in, d, 1)
                 != isl_bool_false;
        });
      for (unsigned operand : one.operands)
        bits |= all[operand];
      all.push_back (bits);
    }
  return all;
}

/* Whether a value must be computed for each cell of the tile.  */
bool
is_per_cell (unsigned bits)
{
  return (bits & by_row) && (bits & by_lane);
}

/* Whether no two points of a tile write the same cell.  */
bool
has_distinct_cells (const task &task, const roles &parts)
{
  isl::map cells = isl_map_from_multi_aff (task.write.subscripts.copy ());
  for (unsigned d = 0; d < task.depth (); d++)
    if (d != parts.row && d != parts.lane)
      cells = isl_map_fix_si (cells.release (), isl_dim_in, d, 0);
  return isl_multi_aff_involves_locals (task.write.subscripts.get ())
             == isl_bool_false
         && isl_map_is_injective (cells.get ()) == isl_bool_true;
}

/* The operands of the cells' updates that take arithmetic for each row, which
   vectors can do for several depths at once.  */
std::vector<unsigned>
worth_packing_by_row (const task &task, const kernel &kernel)
{
  std::vector<bool> is_in_order;
  std::set<unsigned> found;
  for (unsigned n = 0; n < task.nodes.size (); n++)
    {
      const node &one = task.nodes[n];
      is_in_order.push_back (
          !(kernel.variations[n] & by_depth) || kernel.is_adjacent_in_depth[n]
          || (!one.operands.empty ()
              && std::all_of (one.operands.begin (), one.operands.end (),
                              [&] (unsigned o) { return is_in_order[o]; })));
      for (unsigned operand : one.operands)
        if (const node &value = task.nodes[operand];
            is_per_cell (kernel.variations[n])
            && kernel.variations[operand] == (by_row | by_depth)
            && is_in_order[operand] && !value.operands.empty ()
            && !vector_widths (value.type).empty ())
          found.insert (operand);
    }
  return { found.begin (), found.end () };
}

std::optional<kernel>
analyze (const task &task, const roles &parts, unsigned width)
{
  kernel result;
  result.variations = variations_of (task, parts);
  tree like = task.write.target->element_type;
  if (!(result.variations[task.value] & by_sum))
    return std::nullopt;
  std::set<unsigned> packed;
  for (unsigned n = 0; n < task.nodes.size (); n++)
    {
      const node &one = task.nodes[n];
      unsigned bits = result.variations[n];
      bool is_vector = !(bits & by_lane) || (bits & by_sum);
      if (one.kind == node_kind::read && !is_vector)
        is_vector = !(parts.row && (bits & by_row))
                    && task.reads[one.index].is_contiguous_along (*parts.lane);
      else if (!one.operands.empty () && (bits & by_lane))
        is_vector = has_vector_form (one, task.nodes, width, like);
      result.is_vector.push_back (is_vector);
      result.is_adjacent_in_depth.push_back (
          one.kind == node_kind::read
          && task.reads[one.index].is_contiguous_along (parts.depth));
      if (one.kind == node_kind::read && parts.packs ()
          && bits == (by_row | by_depth)
          && task.reads[one.index].jumps_along (parts.depth))
        result.jumping_reads.push_back (one.index);
      if (!is_per_cell (bits))
        continue;
      /* What stays the same all along the depth can be gathered beforehand.  */
      if (!is_vector
          && (parts.row || (bits & by_depth) || !one.operands.empty ()))
        return std::nullopt;
      for (unsigned operand : one.operands)
        if (unsigned own = result.variations[operand]; !is_per_cell (own))
          {
            if (width > 1
                && TREE_CODE (task.nodes[operand].type) == BOOLEAN_TYPE)
              return std::nullopt;
            if (own & by_lane)
              packed.insert (operand);
          }
    }
  result.packed.assign (packed.begin (), packed.end ());
  if (parts.packs ())
    result.packed_by_row = worth_packing_by_row (task, result);
  result.has_adjacent_sums
      = !parts.lane || task.write.is_contiguous_along (*parts.lane);
  return result;
}

unsigned
panel_row_bytes (const task &task, const kernel &kernel, tile_shape shape)
{
  unsigned widest = 0;
  for (unsigned n : kernel.packed)
    widest
        = std::max<unsigned> (widest, int_size_in_bytes (task.nodes[n].type));
  return widest * kernel.packed.size () * shape.lanes ();
}

/* The most packed values that go into one update of the sum: they are all in
   registers at once.  */
unsigned
packed_at_once (const task &task, const kernel &kernel)
{
  std::vector<std::set<unsigned>> needs (task.nodes.size ());
  std::size_t most = 1;
  for (unsigned n = 0; n < task.nodes.size (); n++)
    {
      if (std::binary_search (kernel.packed.begin (), kernel.packed.end (), n))
        needs[n] = { n };
      else
        for (unsigned operand : task.nodes[n].operands)
          if (!(kernel.variations[operand] & by_sum))
            needs[n].insert (needs[operand].begin (), needs[operand].end ());
      most = std::max (most, needs[n].size ());
    }
  return most;
}

/* As many sums as fit in the registers beside their operands.  */
tile_shape
shape_for (const task &task, const kernel &kernel, unsigned width)
{
  tree element = task.write.target->element_type;
  int registers = register_count (lanes_type (element, width, element));
  int live = packed_at_once (task, kernel);
  int vectors = registers >= 30 && live == 1 ? 4 : live > 2 ? 1 : 2;
  int rows = (registers - live * (vectors + 1) - 1) / vectors;
  return { unsigned (std::clamp (rows, 2, 6)), unsigned (vectors), width };
}

/* The share of a tile's SIZE rows or lanes that DIMENSION fills.  */
double
filling (const task &task, unsigned dimension, unsigned size)
{
  auto extent = constant_extent (task.domain, dimension);
  return extent ? double (*extent) / (CEIL (*extent, size) * size) : 1;
}

/* Roughly the instructions for each instance.  */
double
cost_of (const task &task, const kernel &kernel, const tile_design &design)
{
  const auto &[parts, shape, bytes, depths] = design;
  double each_step = 0;
  double row_operation = kernel.packed_by_row.empty () ? 0.5 : 0.1;
  for (unsigned n = 0; n < task.nodes.size (); n++)
    {
      const node &one = task.nodes[n];
      unsigned bits = kernel.variations[n];
      if (!(bits & by_depth))
        continue;
      if (is_per_cell (bits))
        each_step += shape.rows * shape.vectors * 0.5;
      else if (bits & by_lane)
        each_step += kernel.is_vector[n] ? 0.1 : 0.3;
      else if (one.kind != node_kind::read)
        each_step += bits & by_row ? shape.rows * row_operation : 0.25;
      else if (task.reads[one.index].jumps_along (parts.depth))
        each_step += task.reads[one.index].jumps_along (*parts.row) ? 6 : 1;
    }
  if (!kernel.has_adjacent_sums)
    each_step += 2.0 * shape.rows * shape.lanes () / depths;
  return each_step / (shape.rows * filling (task, *parts.row, shape.rows))
         / (shape.lanes () * filling (task, *parts.lane, shape.lanes ()));
}

std::optional<std::pair<double, tile_design>>
design_with_lanes (const task &task, const roles &parts)
{
  std::vector<unsigned> widths
      = vector_widths (task.write.target->element_type);
  widths.push_back (1);
  std::optional<std::pair<double, tile_design>> best;
  for (unsigned width : widths)
    if (auto kernel = analyze (task, parts, width))
      {
        tile_design design{ parts, shape_for (task, *kernel, width) };
        design.panel_row_bytes = panel_row_bytes (task, *kernel, design.shape);
        if (design.panel_row_bytes == 0
            || design.panel_row_bytes * fewest_panel_rows > panel_budget ())
          continue;
        /* Half the cache is enough, unless the sums would then be stored too
         * often.  */
        unsigned half = first_cache_bytes () / 2 / design.panel_row_bytes;
        design.depths = std::min (panel_budget () / design.panel_row_bytes,
                                  std::max (half, 256u));
        /* Those reads take a whole cache line a depth, beside the panel.  */
        if (!kernel->jumping_reads.empty () && kernel->has_adjacent_sums
            && design.depths >= 128)
          design.depths /= 2;
        double cost = cost_of (task, *kernel, design);
        if (!best || cost < best->first)
          best = { cost, design };
      }
  return best;
}

std::optional<tile_design>
design_without_rows (const task &task, unsigned depth)
{
  std::optional<tile_design> best;
  for (unsigned lane = task.depth (); lane-- > 0;)
    {
      roles parts{ depth, std::nullopt, lane };
      bool is_adjacent = task.write.is_contiguous_along (lane);
      if (lane == depth || (best && !is_adjacent)
          || !has_distinct_cells (task, parts))
        continue;
      for (unsigned width : vector_widths (task.write.target->element_type))
        if (analyze (task, parts, width)
            && (is_adjacent || !is_reorderable (task)))
          {
            best = tile_design{
              parts, { 1, task.nodes.size () > 20 ? 2u : 4u, width }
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
design_without_lanes (const task &task, unsigned depth)
{
  unsigned streams = 0;
  for (const reference &read : task.reads)
    if (read.moves_with (depth) && read.jumps_along (depth))
      return std::nullopt;
  if (is_reorderable (task))
    return std::nullopt;
  for (unsigned row = task.depth (); row-- > 0;)
    {
      roles parts{ depth, row, std::nullopt };
      if (row == depth || !has_distinct_cells (task, parts)
          || !analyze (task, parts, 1))
        continue;
      bool is_vectorizable = true;
      for (const reference &read : task.reads)
        if (read.moves_with (row) && read.moves_with (depth))
          {
            streams++;
            is_vectorizable &= !read.jumps_along (row);
          }
      if (is_vectorizable)
        return std::nullopt;
      return tile_design{ parts, { streams > 1 ? 4u : 8u, 1, 1 } };
    }
  return std::nullopt;
}

/* A call would send all the sums to memory and back.  */
bool
needs_a_call (const node &one)
{
  return is_library_call (one)
         || (TREE_CODE (one.type) == COMPLEX_TYPE
             && (one.code == MULT_EXPR || one.code == RDIV_EXPR));
}

/* Vector units multiply and add pairs of short integers in one instruction,
   which GCC uses where both are read along the sum.  */
bool
is_short_dot_product (const task &task, unsigned depth)
{
  tree sum = task.write.target->element_type;
  std::vector<unsigned> widths = vector_widths (sum);
  return INTEGRAL_TYPE_P (sum) && !widths.empty () && depth + 1 == task.depth ()
         && std::all_of (task.reads.begin (), task.reads.end (),
                         [&] (const reference &read) {
                           return !read.moves_with (depth)
                                  || (read.is_contiguous_along (depth)
                                      && read.element_bytes ()
                                             < task.write.element_bytes ()
                                      && (read.element_bytes () == 2
                                          || widths.front () < 8));
                         });
}

bool
is_tileable (const task &task)
{
  return !task.guard
         && std::none_of (task.nodes.begin (), task.nodes.end (), needs_a_call);
}

} // namespace

bool
reduces_along (const task &task, unsigned dimension)
{
  return !task.write.moves_with (dimension)
         && std::any_of (task.reads.begin (), task.reads.end (),
                         [&] (const reference &read) {
                           return read.is_same_cell (task.write);
                         });
}

bool
has_simd_sum (const group &tasks)
{
  return std::any_of (tasks.begin (), tasks.end (), [] (const task &task) {
    return task.is_simd && task.depth () > 0
           && FLOAT_TYPE_P (task.write.target->element_type)
           && reduces_along (task, task.depth () - 1);
  });
}

bool
is_reorderable (const task &task)
{
  return !FLOAT_TYPE_P (task.write.target->element_type)
         || flag_associative_math || task.is_simd;
}

std::optional<tile_design>
design_tile (const task &task)
{
  unsigned depth = task.depth ();
  while (depth > 0 && !reduces_along (task, depth - 1))
    depth--;
  if (depth-- == 0 || !is_tileable (task) || is_short_dot_product (task, depth))
    return std::nullopt;

  std::optional<std::pair<double, tile_design>> best;
  for (unsigned lane = task.depth (); lane-- > 0;)
    for (unsigned row = task.depth (); row-- > 0;)
      if (roles parts{ depth, row, lane }; row != lane && row != depth
                                           && lane != depth
                                           && has_distinct_cells (task, parts))
        if (auto next = design_with_lanes (task, parts);
            next && (!best || next->first < best->first))
          best = next;
  if (best)
    return best->second;
  if (auto design = design_without_rows (task, depth))
    return design;
  return design_without_lanes (task, depth);
}

std::optional<kernel>
fit_kernel (const task &task, const tile_design &design)
{
  if (!is_tileable (task) || !reduces_along (task, design.parts.depth)
      || !has_distinct_cells (task, design.parts))
    return std::nullopt;
  std::vector<unsigned> widths
      = vector_widths (task.write.target->element_type);
  unsigned width = design.shape.width;
  if (width > 1 && !std::count (widths.begin (), widths.end (), width))
    return std::nullopt;
  auto result = analyze (task, design.parts, width);
  /* Its rows must fit in the panel's, and stay aligned.  */
  if (unsigned bytes
      = result ? panel_row_bytes (task, *result, design.shape) : 0;
      bytes > 0 && design.panel_row_bytes % bytes != 0)
    return std::nullopt;
  return result;
}

} // namespace peepx::loops
