#include "loops/generate/contractions/cells.h"

#include "loops/target.h"

namespace peepx::loops
{

tile_rows::tile_rows (contraction_site &site, index_box box, index_point first,
                      unsigned count)
    : m_site (site), m_out (site.out),
      m_box (std::move (box)), m_points{ std::move (first) }
{
  while (m_points.size () < count)
    {
      tree is_real = NULL_TREE;
      m_points.push_back (next_or_same (m_points.back (), &is_real));
      m_last_real
          = m_out.sum (m_last_real, m_out.convert (index_type (), is_real));
    }
}

/* Counts on, and carries into the coordinates before the last.  */
index_point
tile_rows::successor (index_point at) const
{
  tree carry = index_constant (1);
  for (std::size_t d = at.size (); d-- > 0;)
    {
      at[d] = m_out.sum (at[d], carry);
      if (d == 0)
        break;
      tree wraps = m_out.compare (GT_EXPR, at[d], m_box[d].last);
      at[d] = m_out.select (wraps, m_box[d].first, at[d]);
      carry = m_out.convert (index_type (), wraps);
    }
  return at;
}

index_point
tile_rows::next_or_same (const index_point &at, tree *has_next) const
{
  index_point next = successor (at);
  *has_next = m_out.compare (LE_EXPR, next.front (), m_box.front ().last);
  for (std::size_t d = 0; d < at.size (); d++)
    next[d] = m_out.select (*has_next, next[d], at[d]);
  return next;
}

void
tile_rows::enter (unsigned row) const
{
  m_site.bind (m_site.tile.rows, m_points[row]);
}

void
tile_rows::each (bool with_spares, const std::function<void (tree)> &body) const
{
  if (m_points.size () == 1)
    {
      enter (0);
      return body (index_constant (0));
    }
  index_point cursor;
  for (tree start : m_points.front ())
    m_out.store (cursor.emplace_back (m_out.variable (index_type ())), start);
  m_out.count (
      index_constant (0),
      with_spares ? index_constant (m_points.size () - 1) : m_last_real,
      index_constant (1), loop_kind::brief, [&] (tree row) {
        index_point at;
        for (tree variable : cursor)
          at.push_back (m_out.assign (variable));
        m_site.bind (m_site.tile.rows, at);
        body (row);
        tree has_next = NULL_TREE;
        at = with_spares ? next_or_same (at, &has_next) : successor (at);
        for (std::size_t d = 0; d < at.size (); d++)
          m_out.store (cursor[d], at[d]);
      });
}

tile_cells::tile_cells (contraction_site &site, const tile_shape &shape,
                        const tile_rows &rows, index_range lanes,
                        bool are_all_real)
    : m_site (site), m_out (site.out), m_tile (site.tile), m_shape (shape),
      m_rows (rows), m_lanes (lanes),
      m_is_full (are_all_real
                     ? boolean_true_node
                     : m_out.compare (EQ_EXPR, site.length (lanes),
                                      index_constant (shape.lanes ()))),
      m_vector (lanes_type (site.element, shape.width, site.element)),
      m_stage (site.context.staging (shape.rows * shape.lanes ()
                                     * int_size_in_bytes (site.element)))
{
}

/* The TYPE that starts at element SLOT of the stage.  */
tree
tile_cells::staged (tree slot, tree type)
{
  tree bytes = m_out.scale (slot, int_size_in_bytes (m_site.element));
  return m_site.context.memory (m_tile.staged, m_out.offset (m_stage, bytes),
                                type);
}

/* STATEMENTS see the stage in the place of the array of sums.  */
void
tile_cells::run (
    const std::vector<contraction_tile::cell_statement> &statements, tree slot)
{
  function_context &context = m_site.context;
  const unsigned array = m_tile.staged.array;
  tree own_base = std::exchange (context.known.bases[array], m_stage);
  m_site.bind (m_tile.slot, slot);
  for (const contraction_tile::cell_statement &one : statements)
    m_out.branch (context.condition (one.condition),
                  [&] { context.run (*one.what); });
  context.known.bases[array] = own_base;
}

/* A scalar that starts under conditions alone has no value to keep.  */
void
tile_cells::start_cell (tree slot)
{
  const cell &sum = m_site.update.write;
  auto is_sum = [&] (const cell &read) { return read.array == sum.array; };
  if (m_tile.before.empty ()
      || (sum.where != cell::place::variable
          && std::any_of (m_tile.before.front ().what->reads.begin (),
                          m_tile.before.front ().what->reads.end (), is_sum)))
    {
      tree value = m_site.context.load (sum);
      m_out.store (staged (slot, m_site.element), value);
    }
  run (m_tile.before, slot);
}

/* Binds each lane in turn, and gives BODY its place on the stage.  A full row
   has a loop of a known length, which GCC vectorizes without a remainder.  */
void
tile_cells::each_lane (tree row, bool with_spares, bool is_vectorizable,
                       const std::function<void (tree)> &body)
{
  tree start = m_out.scale (row, m_shape.lanes ());
  tree all = index_constant (m_shape.lanes () - 1);
  auto loop = [&] (tree last, loop_kind kind, bool may_be_spare) {
    auto each = [&] (tree lane) {
      tree at = m_out.sum (m_lanes.first, lane);
      m_site.bind (m_tile.lane.coordinate,
                   may_be_spare ? m_out.arithmetic (MIN_EXPR, at, m_lanes.last)
                                : at);
      body (m_out.sum (start, lane));
    };
    m_out.count (index_constant (0), last, index_constant (1), kind, each, {},
                 kind == loop_kind::independent
                     ? lanes_beyond_preference (m_site.element)
                     : 0);
  };
  m_out.branch (
      is_vectorizable && m_shape.width > 1 ? m_is_full : boolean_false_node,
      [&] { loop (all, loop_kind::independent, false); },
      [&] {
        loop (with_spares ? all
                          : m_out.difference (m_lanes.last, m_lanes.first),
              loop_kind::brief, with_spares);
      });
}

std::vector<tree>
tile_cells::start ()
{
  const bool is_by_row = m_tile.start_variation & by_row,
             is_by_lane = m_tile.start_variation & by_lane;
  auto start_row = [&] (tree row) {
    if (is_by_lane)
      return each_lane (row, true, !is_by_row || m_tile.has_adjacent_cells,
                        [&] (tree slot) { start_cell (slot); });
    m_site.bind (m_tile.lane.coordinate, m_lanes.first);
    start_cell (m_out.scale (row, m_shape.lanes ()));
  };
  m_rows.enter (0);
  if (is_by_row)
    m_rows.each (true, start_row);
  else
    start_row (index_constant (0));

  std::vector<tree> sums;
  for (unsigned row = 0; row < m_shape.rows; row++)
    for (unsigned column = 0; column < m_shape.vectors; column++)
      {
        tree slot
            = index_constant ((is_by_row ? row * m_shape.lanes () : 0)
                              + (is_by_lane ? column * m_shape.width : 0));
        tree value = m_out.assign (
            staged (slot, is_by_lane ? m_vector : m_site.element));
        if (!is_by_lane && m_shape.width > 1)
          value = m_out.splat (m_vector, value);
        m_out.store (sums.emplace_back (m_out.variable (m_vector)), value);
      }
  return sums;
}

void
tile_cells::finish (const std::vector<tree> &sums)
{
  for (std::size_t at = 0; at < sums.size (); at++)
    {
      tree value = m_out.assign (sums[at]);
      m_out.store (staged (index_constant (at * m_shape.width), m_vector),
                   value);
    }
  function_context &context = m_site.context;
  const cell &sum = m_site.update.write;
  auto finish_cell = [&] (tree slot) {
    run (m_tile.after, slot);
    if (sum.where == cell::place::variable)
      return;
    tree value = m_out.assign (staged (slot, m_site.element));
    m_out.store (context.memory (sum, context.address (sum), m_site.element),
                 value);
  };
  m_rows.each (false, [&] (tree row) {
    each_lane (row, false, m_tile.has_adjacent_cells, finish_cell);
  });
}

} // namespace peepx::loops
