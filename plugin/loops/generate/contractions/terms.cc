#include "loops/generate/contractions/terms.h"

#include "loops/generate/tiles/vectors.h"
#include "loops/narrow-integers.h"
#include "loops/target.h"

namespace peepx::loops
{
namespace
{

/* Where packed node N starts in a row of the panel, or -1 if it is not one.  */
int
panel_offset (const contraction_tile &tile, unsigned n)
{
  auto at = std::find (tile.packed.begin (), tile.packed.end (), n);
  if (at == tile.packed.end ())
    return -1;
  return (at - tile.packed.begin ()) * (tile.term_bytes / tile.packed.size ());
}

} // namespace

/* A few lanes at a time go down all the terms, so that their addresses stay in
   registers, and are stored together.  */
void
pack_lane_panel (contraction_site &site, const index_box &all_terms,
                 index_range lanes, tree panel)
{
  function_builder &out = site.out;
  const contraction_tile &tile = site.tile;
  const unsigned together
      = std::gcd (tile.shape.lanes (), tile.packed.size () > 2 ? 1U : 4U);
  std::vector<unsigned> reads;
  for (unsigned n : tile.packed)
    for (unsigned read : site.reads_for (n, {}))
      reads.push_back (read);
  auto pack_term = [&] (tree first_lane) {
    tree row = out.offset (
        panel, out.scale (site.position_in (all_terms), tile.term_bytes));
    for (unsigned n : tile.packed)
      for (unsigned next = 0; next < together; next++)
        {
          tree type = site.type_of (n), lane = out.sum (first_lane, next);
          site.bind (tile.lane.coordinate,
                     out.arithmetic (MIN_EXPR, out.sum (lanes.first, lane),
                                     lanes.last));
          tree value = value_of (site.context, site.update, n);
          tree slot
              = out.offset (row, out.scale (lane, int_size_in_bytes (type)));
          out.store (buffer_memory (slot, type, panel_offset (tile, n)), value);
        }
  };
  out.count (index_constant (0), index_constant (tile.shape.lanes () - 1),
             index_constant (together), loop_kind::brief, [&] (tree lane) {
               site.bind (tile.lane.coordinate, lanes.first);
               site.each_term (all_terms, reads, loop_kind::hot,
                               [&] { pack_term (lane); });
             });
}

/* Rows and columns share the values that do not vary with them.  */
term_writer::key
term_writer::key_of (unsigned n, unsigned row, unsigned column) const
{
  const unsigned bits = m_tile.variations[n];
  return { n, bits & by_row ? row : 0, bits & by_lane ? column : 0 };
}

tree
term_writer::vector_of (unsigned n) const
{
  return lanes_type (m_site.type_of (n), m_shape.width, m_site.element);
}

/* For the read N.  Vectors lie side by side, but scalars may repeat the last
   lane.  */
void
term_writer::measure_distances (unsigned n)
{
  const int bytes = int_size_in_bytes (m_site.type_of (n));
  tree origin = NULL_TREE;
  for (unsigned row = 0; row < m_shape.rows; row++)
    for (unsigned column = 0; column < m_shape.vectors; column++)
      {
        tree &distance = m_distances[key_of (n, row, column)];
        if (distance)
          continue;
        const bool is_scalar = m_shape.width == 1;
        m_rows.enter (row);
        m_site.bind (
            m_tile.lane.coordinate,
            is_scalar ? m_out.arithmetic (
                MIN_EXPR, m_out.sum (m_lanes.first, column), m_lanes.last)
                      : m_lanes.first);
        tree address = m_site.address_of (n);
        origin = origin ? origin : address;
        distance = column > 0 && !is_scalar
                       ? m_out.fold (PLUS_EXPR, sizetype,
                                     m_distances[key_of (n, row, 0)],
                                     size_int (column * m_shape.width * bytes))
                       : m_out.fold (MINUS_EXPR, sizetype, address, origin);
      }
}

/* A TYPE from where the read N finds ROW and COLUMN.  */
tree
term_writer::load (unsigned n, unsigned row, unsigned column, tree type)
{
  const cell &place = m_site.update.reads[m_site.update.nodes[n].index];
  if (place.where == cell::place::variable)
    return m_site.context.load (place);
  tree address
      = m_out.offset (m_addresses[n], m_distances[key_of (n, row, column)]);
  return m_out.assign (m_site.context.memory (place, address, type));
}

/* Node N, which is the same for all lanes.  */
tree
term_writer::scalar (unsigned n, unsigned row)
{
  const node &one = m_site.update.nodes[n];
  tree &value = m_scalars[key_of (n, row, 0)];
  if (value)
    return value;
  if (one.kind == node_kind::read)
    return value = load (n, row, 0, m_site.type_of (n));
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    operands.push_back (scalar (operand, row));
  return value = m_site.context.evaluate (m_site.update, one, operands);
}

/* Node N, which widens a read of narrow integers.  */
tree
term_writer::widened (unsigned n, unsigned row, unsigned column)
{
  const unsigned read = m_site.update.nodes[n].operands[0];
  return widening_load (
      m_out, vector_of (n), m_site.type_of (read),
      [&] (tree type) { return load (read, row, column, type); });
}

tree
term_writer::vector (unsigned n, unsigned row, unsigned column)
{
  const node &one = m_site.update.nodes[n];
  const unsigned bits = m_tile.variations[n];
  tree &value = m_vectors[key_of (n, row, column)];
  if (value)
    return value;
  if (!(bits & by_lane))
    return value = m_shape.width == 1
                       ? scalar (n, row)
                       : m_out.splat (vector_of (n), scalar (n, row));
  tree type = vector_of (n);
  if (int offset = panel_offset (m_tile, n); offset >= 0)
    return value = m_out.assign (buffer_memory (
               m_panel_row, type, offset + column * int_size_in_bytes (type)));
  if (one.kind == node_kind::read)
    return value
           = bits & by_sum ? m_out.convert (
                 type, m_out.assign (m_sums[row * m_shape.vectors + column]))
                           : load (n, row, column, type);
  if (m_shape.width > 1 && widens_a_read (m_site.update.nodes, n)
      && !(m_tile.variations[one.operands[0]] & by_sum)
      && m_tile.packed.empty ()
      && widening_for (type, m_site.type_of (one.operands[0]))
             != widening::none)
    return value = widened (n, row, column);
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    operands.push_back (vector (operand, row, column));
  return value = vector_operation (m_site.context, m_site.update, one, type,
                                   operands);
}

/* One step of the update at a time, and within it one row at a time, keeps the
   fewest operands alive.  */
void
term_writer::add_term ()
{
  for (unsigned n : steps_of_update (m_site.update, m_tile.variations))
    for (unsigned row = 0; row < m_shape.rows; row++)
      for (unsigned column = 0; column < m_shape.vectors; column++)
        vector (n, row, column);
  for (unsigned at = 0; at < m_sums.size (); at++)
    m_out.store (m_sums[at], m_out.convert (TREE_TYPE (m_sums[at]),
                                            vector (m_site.update.value,
                                                    at / m_shape.vectors,
                                                    at % m_shape.vectors)));
}

void
term_writer::add (const index_box &window, const index_box &all_terms,
                  tree panel)
{
  m_out.move_to (m_site.context.trees.statements[m_site.update.origin]);
  std::vector<unsigned> reads;
  m_site.bind (m_tile.terms,
               index_point (m_tile.terms.size (), index_constant (0)));
  for (unsigned n : m_site.reads_for (m_site.update.value, m_tile.packed))
    if (m_site.update.reads[m_site.update.nodes[n].index].where
        != cell::place::variable)
      measure_distances (reads.emplace_back (n));
  m_rows.enter (0);
  m_site.bind (m_tile.lane.coordinate, m_lanes.first);
  const bool is_for_gcc = m_tile.has_vector_terms;
  m_site.each_term (
      window, reads, is_for_gcc ? loop_kind::independent : loop_kind::hot, [&] {
        for (unsigned n : reads)
          m_addresses[n] = m_site.context.address (
              m_site.update.reads[m_site.update.nodes[n].index]);
        if (panel)
          m_panel_row = m_out.offset (
              panel,
              m_out.scale (m_site.position_in (all_terms), m_tile.term_bytes));
        add_term ();
      });
}

} // namespace peepx::loops
