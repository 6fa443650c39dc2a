/* The values of a kernel's nodes at one depth, each computed once.

   How a node varies decides how many copies of it there are.  In a product with
   6 rows of 2 vectors:

     a[i][k]            by row             6 scalars, each broadcast
     b[k][j]            by lane            2 vectors, from the panel
     a * b, c + a * b   by row and lane    12 vectors  */

#include "loops/generate/tiles/kernel.h"

#include "loops/generate/tiles/vectors.h"

namespace peepx::loops
{

/* Values of another depth are forgotten.  */
void
kernel_writer::enter_depth (tree depth)
{
  coordinate (m_tile.depth) = depth;
  m_scalars.clear ();
  m_vectors.clear ();
}

void
kernel_writer::enter_row (unsigned row)
{
  if (m_tile.row)
    coordinate (*m_tile.row) = m_rows[row];
}

/* Node N for ROW, and for the lane that the lane coordinate names.  */
tree
kernel_writer::scalar (unsigned n, unsigned row)
{
  /* All rows share a value that does not vary with them.  */
  if (!(m_kernel.variations[n] & by_row))
    row = 0;
  tree &value = m_scalars[{ n, row, 0 }];
  if (value)
    return value;
  if (tree slot
      = m_panel_row && !m_skipped_lanes ? row_slot (n, row) : NULL_TREE)
    return value = m_out.assign (slot);
  std::vector<tree> operands;
  for (unsigned operand : m_what.nodes[n].operands)
    operands.push_back (scalar (operand, row));
  enter_row (row);
  return value = m_context.evaluate (m_what, m_what.nodes[n], operands);
}

/* Node N, which has no operands, for each lane of vector COLUMN in turn.  */
tree
kernel_writer::gather (unsigned n, unsigned column)
{
  std::vector<tree> lanes;
  for (unsigned lane = 0; lane < m_shape.width; lane++)
    {
      coordinate (*m_tile.lane)
          = m_out.sum (m_first_lane, column * m_shape.width + lane);
      lanes.push_back (m_context.evaluate (m_what, m_what.nodes[n], {}));
    }
  return m_out.vector_from (vector_of (type_of (n)), lanes);
}

/* Node N for ROW, and for the lanes of vector COLUMN.  */
tree
kernel_writer::vector (unsigned n, unsigned row, unsigned column)
{
  const node &one = m_what.nodes[n];
  unsigned bits = m_kernel.variations[n];
  tree &value
      = m_vectors[{ n, bits & by_row ? row : 0, bits & by_lane ? column : 0 }];
  if (value)
    return value;
  /* The same in every lane.  */
  if (!(bits & (by_lane | by_sum)))
    return value = m_shape.width == 1
                       ? scalar (n, row)
                       : m_out.splat (vector_of (type_of (n)), scalar (n, row));
  tree type = vector_of (type_of (n));
  int bytes_on = column * vector_bytes (type_of (n));
  /* Packed, unless this is the code that packs it.  */
  if (int offset = panel_offset (n); m_panel_row && offset >= 0)
    {
      tree packed
          = m_out.assign (buffer_memory (m_panel_row, type, offset + bytes_on));
      return value
             = m_skipped_lanes ? with_spare_lanes (packed, n, column) : packed;
    }
  /* The cell that is being summed into.  */
  if (one.kind == node_kind::read && (bits & by_sum))
    return value = m_out.convert (
               type, m_out.assign (m_sums[row * m_shape.vectors + column]));
  /* A counter, or cells that are not adjacent.  */
  if (!m_kernel.is_vector[n])
    return value = gather (n, column);
  if (one.kind == node_kind::read)
    {
      const cell &place = m_what.reads[one.index];
      coordinate (*m_tile.lane) = m_first_lane;
      return value = m_out.assign (m_context.memory (
                 place, m_context.address (place), type, bytes_on));
    }
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    operands.push_back (vector (operand, row, column));
  return value = vector_operation (m_context, m_what, one, type, operands);
}

} // namespace peepx::loops
