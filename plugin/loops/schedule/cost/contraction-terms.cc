/* The price of a contraction:

     packing  +  tiles * (the loops round a tile + terms * the update)
              +  cells * (what comes before and after the sum)

   The window is that of the cell in the middle.  The borders count only for the
   partial tiles that they add.  */

#include "loops/schedule/contraction-tile.h"
#include "loops/schedule/cost/terms.h"
#include "loops/schedule/cost/work.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* For one term.  */
struct update_price
{
  work tile;
  /* In cycles.  */
  double chain = 0;
  /* What one lane, and one row, takes to be packed.  */
  work packed_lane, packed_row;
};

/* Returns the latency.  */
double
add_operation (work &total, const machine &target,
               const std::vector<node> &nodes, unsigned n, unsigned width,
               double count)
{
  const node &one = nodes[n];
  if (one.operands.empty ())
    {
      total.loads += one.kind == node_kind::read ? count : 0;
      return 0;
    }
  timing cost = target.scalar_timing (one, nodes);
  const unsigned bytes = nodes[one.operands.back ()].type->bytes;
  if (width > 1)
    cost = target.vector_timing (one, nodes, width * bytes, bytes)
               .value_or (cost);
  if (!is_fused_product (target, nodes, n) && !widens_a_read (nodes, n))
    total.add (cost, width > 1 || one.type->is_floating (), count);
  return cost.latency;
}

/* Lines are filled a vector at a time, with a slow remainder.  */
update_price
price_product (const contraction_tile &tile)
{
  const tile_shape &shape = tile.shape;
  const unsigned bytes = tile.product->instruction.operand_bytes;
  const double groups = bytes / 4.0;
  update_price result;
  result.tile.loads = groups * (shape.rows + shape.vectors);
  /* Only the instructions for bytes add as well.  */
  result.tile.arithmetic
      = groups * shape.rows * shape.vectors * (bytes == 4 ? 2 : 1);
  result.tile.other
      = groups * (3 + (bytes == 2 ? shape.rows * shape.vectors : 0));
  result.packed_row.other = 1;
  result.packed_lane.other = 2 + 4 * groups;
  return result;
}

update_price
price_update (const machine &target, const contraction_tile &tile,
              const tile_shape &shape)
{
  if (tile.product)
    return price_product (tile);
  const std::vector<node> &nodes = tile.update->nodes;
  update_price result;
  for (unsigned n = 0; n < nodes.size (); n++)
    {
      const unsigned bits = tile.variations[n];
      const bool is_read = nodes[n].kind == node_kind::read;
      const double rows = bits & by_row ? shape.rows : 1;
      if (!(bits & by_depth) && (is_read || !(bits & by_sum)))
        continue;
      if (!(bits & by_lane))
        {
          add_operation (result.tile, target, nodes, n, 1, rows);
          /* Only a cell of 4 bytes or more is broadcast as it is loaded.  */
          if (shape.width > 1 && is_read && nodes[n].type->bytes < 4)
            result.tile.arithmetic += rows;
        }
      else if (!(bits & by_row) && !tile.packed.empty ())
        add_operation (result.packed_lane, target, nodes, n, 1, 1);
      else if (const double latency
               = add_operation (result.tile, target, nodes, n, shape.width,
                                rows * shape.vectors);
               bits & by_sum)
        result.chain += latency;
    }
  result.tile.loads += tile.packed.size () * shape.vectors;
  result.tile.other += 3;
  result.packed_lane.stores = tile.packed.size ();
  result.packed_lane.other += 2;
  return result;
}

/* The sizes at one evaluation.  */
struct extents
{
  double rows = 1, lanes = 1, terms = 1;
  /* The length of the innermost loop over terms.  */
  double inner_terms = 1;
  /* How many blocks of rows have a window of their own.  */
  double blocks = 1;
};

class contraction_price
{
public:
  contraction_price (const machine &target, const contraction_step &step,
                     double cell_cycles,
                     const std::optional<inner_loop> &vectorized)
      : m_target (&target), m_tile (step.tile), m_cell_cycles (cell_cycles),
        m_vectorized (vectorized), m_narrow{ std::min (m_tile->shape.rows, 4U),
                                             1, 1 },
        m_update (price_update (target, *m_tile, m_tile->shape)),
        m_narrow_update (price_update (target, *m_tile, m_narrow))
  {
  }

  double cycles (const extents &sizes) const;

private:
  double sweep (const tile_shape &shape, const update_price &update,
                const extents &sizes, double lanes) const;

  const machine *m_target;
  std::shared_ptr<const contraction_tile> m_tile;
  double m_cell_cycles;
  std::optional<inner_loop> m_vectorized;
  /* For the lanes that fill no vector.  */
  tile_shape m_narrow;
  update_price m_update, m_narrow_update;
};

/* Takes LANES through all the rows.  */
double
contraction_price::sweep (const tile_shape &shape, const update_price &update,
                          const extents &sizes, double lanes) const
{
  if (lanes <= 0)
    return 0;
  const machine &target = *m_target;
  const double sums = shape.rows * shape.vectors;
  const double loops = m_tile->product ? 1 : sizes.terms / sizes.inner_terms;
  work ends;
  ends.loads = ends.stores = sums;
  ends.other = 25 + (4 + 3.0 * m_tile->rows.size ()) * shape.rows
               + loops * (6 + shape.rows);
  double tile = with_chain (
      target, ends.cycles (target) + sizes.terms * update.tile.cycles (target),
      ends.instructions () + sizes.terms * update.tile.instructions (),
      sizes.terms * update.chain);
  /* The sums share about half of their loads and of their loop.  That is little
     beside the widening of integers.  */
  if (m_vectorized)
    tile = ends.cycles (target)
           + (m_tile->update->nodes.back ().type->is_floating () ? 0.7 : 0.9)
                 * sums * loops * m_vectorized->cycles (sizes.inner_terms);
  const double row_tiles
      = std::ceil (sizes.rows / shape.rows) + 0.6 * (sizes.blocks - 1);
  const double in_vectors
      = m_tile->has_adjacent_cells && shape.width > 1
            ? lanes
                  - (m_tile->source == operand_source::in_place
                         ? 0
                         : std::fmod (lanes, shape.lanes ()))
            : 0;
  return row_tiles
             * (std::ceil (lanes / shape.lanes ()) * tile
                + 8.0 * shape.rows * m_tile->rows.size () / target.issue_rate)
         + sizes.rows * m_cell_cycles
               * (lanes - in_vectors + 2 * in_vectors / shape.width);
}

double
contraction_price::cycles (const extents &sizes) const
{
  const tile_shape &shape = m_tile->shape;
  if (m_tile->source != operand_source::in_place)
    {
      const double loop_cycles = 25.0 / m_target->issue_rate;
      const double loops = sizes.terms / sizes.inner_terms;
      auto packing = [&] (const work &each, double count) {
        return count
               * (sizes.terms * each.cycles (*m_target)
                  + (m_tile->product ? 1 + loops : 0) * loop_cycles);
      };
      return 4 * loop_cycles + sweep (shape, m_update, sizes, sizes.lanes)
             + packing (m_update.packed_row, sizes.rows)
             + packing (m_update.packed_lane,
                        next_multiple (sizes.lanes, shape.lanes ()));
    }
  double wide = sizes.lanes;
  if (m_tile->has_varying_window (m_tile->lane.coordinate) && shape.width > 1)
    wide = std::max (wide - 2, 0.0);
  if (shape.width > 1 && (wide < shape.lanes () || !m_tile->is_repeatable))
    wide -= std::fmod (wide, shape.lanes ());
  return sweep (shape, m_update, sizes, wide)
         + sweep (m_narrow, m_narrow_update, sizes, sizes.lanes - wide);
}

/* Returns the length of ONE, and binds it to its middle.  */
double
enter (const axis &one, evaluation &state)
{
  const std::int64_t low = state.of (one.low), high = state.of (one.high);
  state.values[one.coordinate] = low + (high - low) / 2;
  return state.trips[one.coordinate] = std::max<double> (high - low + 1, 0);
}

extents
extents_of (const contraction_tile &tile, evaluation &state)
{
  for (auto [coordinate, holder] : tile.fixed)
    state.values[coordinate] = state.values[holder];
  extents sizes;
  for (const axis &row : tile.rows)
    {
      const double length = enter (row, state);
      sizes.rows *= length;
      if (!tile.product && tile.has_varying_window (row.coordinate))
        sizes.blocks *= std::clamp (length, 1.0, 3.0);
    }
  sizes.lanes = enter (tile.lane, state);
  for (const axis &term : tile.terms)
    sizes.terms *= sizes.inner_terms = enter (term, state);
  if (tile.may_join_terms)
    sizes.inner_terms *= state.trips[tile.terms.rbegin ()[1].coordinate];
  sizes.inner_terms = std::max (sizes.inner_terms, 1.0);
  return sizes;
}

/* Operands in place are read anew by each tile's worth of rows.  */
misses
misses_of (const contraction_tile &tile, stream_range streams,
           evaluation &state)
{
  auto spread = [&] (symbol coordinate, double trips) {
    state.touched.spread (streams, coordinate, 1, std::max (trips, 1.0));
  };
  state.touched.touch (streams);
  for (auto term = tile.terms.rbegin (); term != tile.terms.rend (); ++term)
    spread (term->coordinate, state.trips[term->coordinate]);
  spread (tile.lane.coordinate, state.trips[tile.lane.coordinate]);
  if (tile.source != operand_source::in_place || tile.rows.empty ())
    {
      for (auto row = tile.rows.rbegin (); row != tile.rows.rend (); ++row)
        spread (row->coordinate, state.trips[row->coordinate]);
      return state.touched.fetch_once (streams);
    }
  const symbol row = tile.rows.back ().coordinate;
  const double tiles = std::max (state.trips[row] / tile.shape.rows, 1.0);
  spread (row, state.trips[row] / tiles);
  estimate apart;
  apart.add ({ 0, state.touched.fetch_once (streams) }, tiles);
  return state.touched.sweep (streams, row, tile.shape.rows, tiles,
                              apart.fetched);
}

} // namespace

term
term_builder::operator() (const contraction_step &step)
{
  const contraction_tile &tile = *step.tile;
  /* Within the tile, a coordinate is its own counter.  */
  substitution known = m_known;
  for (auto [coordinate, holder] : tile.fixed)
    known[coordinate] = m_known[holder];
  const instance update{ tile.update.get (), known };
  std::vector<instance> around;
  for (const auto *statements : { &tile.before, &tile.after })
    for (const contraction_tile::cell_statement &one : *statements)
      around.push_back ({ one.what.get (), known });
  const double cell_cycles
      = straight_cycles (m_target, body_of (m_model, around, {}))
        + (tile.before.empty () ? 8.0 : 3.0) / m_target.issue_rate;

  std::optional<inner_loop> vectorized;
  const symbol inner = tile.terms.back ().coordinate;
  if (tile.has_vector_terms)
    vectorized.emplace (m_target, m_model, body_of (m_model, { update }, inner),
                        loop_traits{ author::scheduler, inner,
                                     loop_kind::independent, 0, true });
  around.push_back (update);
  const stream_range streams = touch (around);
  if (tile.source == operand_source::in_place)
    sweep (streams, inner);
  for (unsigned s = streams.begin; s < streams.end; s++)
    m_streams[s].jumps = m_streams[s].jumps.value_or (false);

  return [streams, step,
          all = contraction_price (m_target, step, cell_cycles, vectorized)] (
             evaluation &state) {
    const extents sizes = extents_of (*step.tile, state);
    if (sizes.rows * sizes.lanes == 0)
      {
        state.touched.skip (streams);
        return estimate ();
      }
    return estimate{ all.cycles (sizes),
                     misses_of (*step.tile, streams, state) };
  };
}

} // namespace peepx::loops
