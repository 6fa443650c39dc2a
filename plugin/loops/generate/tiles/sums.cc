/* The way of a tile's sums from memory to registers, and back.

   Mostly that is one vector load or store for each register.  But a tile at the
   edge has fewer cells than lanes, and in c[j][i] the lanes are a row apart. To
   keep one copy of the kernel, such sums pass through a small staging buffer
   that looks like a full tile:

     memory    c0 c1 c2 c3 c4             5 cells are left, for 8 lanes
     staging   c0 c1 c2 c3 c4 c4 c4 c4    the kernel runs on all 8
     memory    c0 c1 c2 c3 c4             only those 5 go back  */

#include "loops/generate/tiles/kernel.h"

namespace peepx::loops
{

/* Whether A and B differ in any bit.  As numbers, -0.0 would pass for 0.0.  */
tree
kernel_writer::differs (tree a, tree b)
{
  tree bits = build_nonstandard_integer_type (
      tree_to_uhwi (TYPE_SIZE (m_element)), true);
  a = m_out.fold (VIEW_CONVERT_EXPR, bits, a);
  return m_out.compare (NE_EXPR, a, m_out.fold (VIEW_CONVERT_EXPR, bits, b));
}

/* Fills the staging buffer with copies of the last lane.  A spare lane then
   computes just what that one does, where zeros could give 0 * inf.  */
void
kernel_writer::pad_sums ()
{
  coordinate (*m_tile.lane) = m_last_lane;
  tree type = vector_of (m_element);
  for (unsigned row = 0; row < m_shape.rows; row++)
    {
      enter_row (row);
      tree copies = m_context.load (m_what.write);
      if (m_shape.width > 1)
        copies = m_out.splat (type, copies);
      for (unsigned column = 0; column < m_shape.vectors; column++)
        m_out.store (buffer_memory (m_staging, type,
                                    (row * m_shape.vectors + column)
                                        * vector_bytes (m_element)),
                     copies);
    }
}

/* Copies between the cells and the staging buffer.  Where the source stores
   under a condition, a cell that has not changed may be read-only, or another
   thread's to read, and is left alone.  */
void
kernel_writer::copy_sums (bool is_out)
{
  int bytes = int_size_in_bytes (m_element);
  auto copy = [&] (unsigned row, tree lane) {
    enter_row (row);
    coordinate (*m_tile.lane) = m_out.sum (m_first_lane, lane);
    tree cell = m_context.memory (m_what.write,
                                  m_context.address (m_what.write), m_element);
    tree staged
        = buffer_memory (m_out.offset (m_staging, m_out.scale (lane, bytes)),
                         m_element, row * m_shape.lanes () * bytes);
    tree value = m_out.assign (is_out ? staged : cell);
    m_out.branch (is_out && m_kernel.stores_only_changes
                      ? differs (value, m_out.assign (unshare_expr (cell)))
                      : boolean_true_node,
                  [&] { m_out.store (is_out ? cell : staged, value); });
  };
  if (!is_out)
    pad_sums ();
  m_out.count (m_skipped_lanes ? m_skipped_lanes : index_constant (0),
               m_out.difference (m_last_lane, m_first_lane), index_constant (1),
               loop_kind::brief, [&] (tree lane) {
                 for (unsigned row = 0; row < m_shape.rows; row++)
                   copy (row, lane);
               });
}

/* Loads the sums into their registers, or if IS_OUT stores them.  */
void
kernel_writer::move_sums (bool is_out)
{
  tree type = vector_of (m_element);
  int bytes = vector_bytes (m_element);
  auto move = [&] (tree sum, tree memory) {
    m_out.store (is_out ? memory : sum, m_out.assign (is_out ? sum : memory));
  };
  auto directly = [&] {
    if (m_tile.lane)
      coordinate (*m_tile.lane) = m_first_lane;
    for (unsigned row = 0; row < m_shape.rows; row++)
      {
        enter_row (row);
        tree address = m_context.address (m_what.write);
        for (unsigned column = 0; column < m_shape.vectors; column++)
          move (m_sums[row * m_shape.vectors + column],
                m_context.memory (m_what.write, address, type, column * bytes));
      }
  };
  auto staged = [&] {
    /* An address in the slot is a value, and holds only in this branch.  */
    if (!m_staging || m_context.slot)
      m_staging = m_context.staging (m_sums.size () * bytes);
    if (!is_out)
      copy_sums (false);
    for (unsigned at = 0; at < m_sums.size (); at++)
      move (m_sums[at], buffer_memory (m_staging, type, at * bytes));
    if (is_out)
      copy_sums (true);
  };
  bool is_direct
      = m_kernel.has_adjacent_sums && !(is_out && m_kernel.stores_only_changes);
  m_out.branch (is_direct ? m_is_full : boolean_false_node, directly, staged);
}

} // namespace peepx::loops
