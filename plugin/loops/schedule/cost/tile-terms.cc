/* The price of one register tile:

     the sums in and out  +  steps * (the update + its share of the packing)
                          +  the plain loops for the depths off the stretch

   A partial tile costs as much as a full one, and more to get in and out.  */

#include "loops/schedule/cost/register-tile.h"
#include "loops/schedule/cost/terms.h"
#include "loops/schedule/cost/work.h"

namespace peepx::loops
{
namespace
{

/* In cycles.  */
struct kernel_price
{
  /* One step along the depth: its instructions, and its chain through a sum. */
  work update;
  double chain = 0;
  /* What packing takes for each step, in a full tile and in a partial one.  */
  double pack_vectors = 0, pack_scalars = 0;
  /* The same for the panel of rows.  */
  double pack_rows = 0;
  bool is_direct = false;
  /* One step of a ragged row.  */
  work lone_row;
  std::optional<kernel::row_ends> ragged;
};

/* Adds node N of KERNEL to TOTAL, COUNT times, on vectors of WIDTH lanes.
   Returns its latency.  */
double
add_node (work &total, const machine &target, const kernel &kernel, unsigned n,
          unsigned width, double count)
{
  const std::vector<node> &nodes = kernel.what->nodes;
  const node &one = nodes[n];
  if (one.operands.empty ())
    {
      (one.kind == node_kind::read ? total.loads : total.other) += count;
      return 0;
    }
  const unsigned bytes = nodes[one.operands.back ()].type->bytes;
  const timing scalar = target.scalar_timing (one, nodes);
  const timing cost
      = width == 1 ? scalar
                   : target.vector_timing (one, nodes, width * bytes, bytes)
                         .value_or (scalar);
  if (!is_fused_product (target, nodes, n))
    total.add (cost, width > 1 || one.type->is_floating (), count);
  return cost.latency;
}

kernel_price
price_kernel (const machine &target, const register_tile_step &tile,
              const kernel &kernel)
{
  const tile_shape &shape = tile.shape;
  const std::vector<node> &nodes = kernel.what->nodes;
  const double sums = shape.rows * shape.vectors;
  kernel_price result;
  work by_vector, by_scalar, for_rows;
  std::vector<double> ready (nodes.size ());
  for (unsigned n = 0; n < nodes.size (); n++)
    {
      const unsigned bits = kernel.variations[n];
      const bool is_read = nodes[n].kind == node_kind::read;
      if (!(bits & by_depth) && (is_read || !(bits & by_sum)))
        continue;
      if (is_per_cell (bits) || (bits & by_sum))
        {
          for (unsigned operand : nodes[n].operands)
            ready[n] = std::max (ready[n], ready[operand]);
          const double latency
              = add_node (result.update, target, kernel, n, shape.width, sums);
          ready[n] += bits & by_sum ? latency : 0;
        }
      else if (bits & by_lane)
        {
          add_node (by_scalar, target, kernel, n, 1, shape.lanes ());
          if (kernel.is_vector[n])
            add_node (by_vector, target, kernel, n, shape.width, shape.vectors);
          else if (kernel.is_adjacent_in_depth[n] && nodes[n].type->bytes >= 4)
            by_vector.arithmetic += 3 * shape.vectors;
          else
            add_node (by_vector, target, kernel, n, 1, 2 * shape.lanes ());
        }
      else if (!(bits & by_row))
        add_node (result.update, target, kernel, n, 1, 1);
      else if (!kernel.packed_by_row.empty ())
        add_node (for_rows, target, kernel, n, shape.width,
                  double (shape.rows) / shape.width);
      else
        {
          add_node (result.update, target, kernel, n, 1, shape.rows);
          /* Only a cell of 4 bytes or more is broadcast as it is loaded.  */
          if (shape.width > 1 && (!is_read || nodes[n].type->bytes < 4))
            result.update.arithmetic += shape.rows;
        }
    }
  const double packed = kernel.packed.size ();
  result.update.loads
      += packed * shape.vectors + kernel.packed_by_row.size () * shape.rows;
  result.update.other += 3 + 2 * kernel.jumping_reads.size ();
  result.chain = ready[kernel.what->value];
  by_vector.stores = packed * shape.vectors;
  by_vector.other += 4;
  by_scalar.stores = packed * shape.lanes ();
  by_scalar.other += shape.lanes ();
  for_rows.stores
      = kernel.packed_by_row.size () * shape.rows * 1.0 / shape.width;
  result.pack_vectors = packed ? by_vector.cycles (target) : 0;
  result.pack_scalars = packed ? by_scalar.cycles (target) : 0;
  result.pack_rows = for_rows.cycles (target);
  result.is_direct = kernel.has_adjacent_sums && !kernel.stores_only_changes;
  result.ragged = kernel.ragged;
  result.lone_row.loads = packed * (shape.vectors + 1) + 1;
  result.lone_row.arithmetic
      = result.update.arithmetic / shape.rows + 2 * packed * shape.vectors;
  result.lone_row.other = 3;
  return result;
}

/* How many lanes each row has of the tile that STATE has reached, if a diagonal
   cuts it.  */
std::vector<double>
ragged_lengths (const register_tile_step &tile, const kernel::row_ends &ends,
                evaluation &state)
{
  const index_expr first = index_expr::variable (tile.lanes.first),
                   last = index_expr::variable (tile.lanes.last);
  std::vector<double> all;
  bool is_cut = false;
  std::int64_t &row = state.values[*tile.row];
  for (row = state.values[tile.rows.first]; row <= state.values[tile.rows.last];
       row++)
    {
      all.push_back (
          std::min (state.of (last), state.of (ends.last ? *ends.last : last))
          - std::max (state.of (first),
                      state.of (ends.first ? *ends.first : first))
          + 1);
      is_cut |= all.back () < state.length (tile.lanes);
    }
  return is_cut ? all : std::vector<double> ();
}

/* STEPS depths of ROWS rows, each of which does UPDATE to LANES real lanes.  */
double
block_cycles (const machine &target, const tile_shape &shape, double rows,
              double lanes, const kernel_price &each, const work &update,
              double steps)
{
  const double sums = rows * shape.vectors;
  work ends;
  ends.loads = ends.stores = sums;
  ends.other = 12 + 8 * rows;
  if (lanes < shape.lanes () || rows < shape.rows || !each.is_direct)
    {
      ends.loads += 2 * rows * lanes;
      ends.stores += 2 * rows * lanes + sums;
      ends.other += 2 * rows * lanes + 60;
    }
  if (each.pack_vectors)
    ends.other += 60;
  return with_chain (target,
                     ends.cycles (target) + steps * update.cycles (target),
                     ends.instructions () + steps * update.instructions (),
                     steps * each.chain);
}

/* One run of a kernel over STEPS depths, in the tile that STATE has reached. */
double
kernel_cycles (const machine &target, const register_tile_step &tile,
               const kernel_price &each, double steps, evaluation &state)
{
  const tile_shape &shape = tile.shape;
  const double lanes = tile.lane ? state.length (tile.lanes) : 1;
  const bool is_full = lanes == shape.lanes ();
  const std::vector<double> lengths
      = each.ragged ? ragged_lengths (tile, *each.ragged, state)
                    : std::vector<double> ();
  double cycles = lengths.empty ()
                      ? block_cycles (target, shape, shape.rows, lanes, each,
                                      each.update, steps)
                      : 10;
  for (const double length : lengths)
    if (length > 0)
      cycles += block_cycles (target, shape, 1, length, each, each.lone_row,
                              steps);
  /* A panel serves every tile of rows in its block, and the panel of rows each
     tile of lanes beside it.  */
  if (tile.row)
    cycles += steps * (is_full ? each.pack_vectors : each.pack_scalars)
              / state.trips[tile.rows.first];
  return cycles
         + steps * each.pack_rows
               / (tile.panels > 1 ? state.trips[tile.lanes.first] : 1);
}

/* The coordinates that TILE runs over, with their ranges, innermost first.  */
std::vector<std::pair<symbol, span>>
implicit_loops (const register_tile_step &tile)
{
  std::vector<std::pair<symbol, span>> all;
  if (tile.lane)
    all.emplace_back (*tile.lane, tile.lanes);
  all.emplace_back (tile.depth, tile.depths);
  if (tile.row)
    all.emplace_back (*tile.row, tile.rows);
  return all;
}

struct chosen_stretch
{
  std::optional<unsigned> kernel;
  std::int64_t first = 0, last = 0;
};

/* As the new code does, takes the longest, or an empty one past the end.  */
chosen_stretch
longest_stretch (const register_tile_step &tile, const evaluation &state)
{
  const std::int64_t end = state.values[tile.depths.last];
  if (tile.rest.empty ())
    return { 0, state.values[tile.depths.first], end };
  chosen_stretch best{ {}, end + 1, end };
  for (unsigned k = 0; k < tile.kernels.size (); k++)
    for (const kernel::stretch &one : tile.kernels[k].stretches)
      if (const chosen_stretch own{ k, state.of (one.first),
                                    state.of (one.last) };
          own.last - own.first > best.last - best.first
          && state.of (one.condition))
        best = own;
  return best;
}

} // namespace

term
term_builder::operator() (const register_tile_step &tile)
{
  const auto loops = implicit_loops (tile);
  /* Within the tile, a coordinate is its own counter.  */
  instance main{ tile.kernels.front ().what.get (), m_known };
  for (auto [coordinate, range] : loops)
    (main.known[coordinate] = m_known[range.first]).terms[coordinate] = 1;
  for (auto [coordinate, holder] : tile.fixed)
    main.known[coordinate] = m_known[holder];
  const stream_range streams = touch ({ main });
  /* Packing and prefetches hide the jumps from row to row.  */
  for (unsigned s = streams.begin; s < streams.end; s++)
    m_streams[s].jumps = false;

  std::vector<kernel_price> kernels;
  double choice = 0;
  for (const kernel &each : tile.kernels)
    {
      kernels.push_back (price_kernel (m_target, tile, each));
      if (each.ragged)
        m_shaping.insert ({ tile.rows.first, tile.lanes.first });
      for (const kernel::stretch &one : each.stretches)
        for (const index_expr *e : { &one.condition, &one.first, &one.last })
          if (!tile.rest.empty ())
            {
              depend_on (*e);
              choice += 8.0 / m_target.issue_rate;
            }
    }
  /* The plain loops touch the cells that the kernel is already charged for.  */
  const unsigned rest_begin = m_streams.size ();
  const term rest = sequence (tile.rest);

  return [=, target = &m_target,
          rest_streams = since (rest_begin)] (evaluation &state) {
    const chosen_stretch best = longest_stretch (tile, state);
    estimate all{ choice };
    if (best.kernel)
      all.cycles += kernel_cycles (*target, tile, kernels[*best.kernel],
                                   best.last - best.first + 1, state);
    for (const auto &[first, last] :
         { std::pair (state.values[tile.depths.first], best.first - 1),
           std::pair (best.last + 1, state.values[tile.depths.last]) })
      if (first <= last)
        {
          state.values[tile.rest_depths.first] = first;
          state.values[tile.rest_depths.last] = last;
          all.cycles += rest (state).cycles;
        }
    state.touched.skip (rest_streams);
    state.touched.touch (streams);
    for (auto [coordinate, range] : loops)
      state.touched.spread (streams, coordinate, 1, state.length (range));
    all.fetched = state.touched.fetch_once (streams);
    return all;
  };
}

} // namespace peepx::loops
