/* A tile that a diagonal cuts runs one row at a time.

     panel       b0 b1 b2 b3 b4 b5 b6 b7      the row has lanes 2 to 5
     operand     b5 b5 b2 b3 b4 b5 b5 b5

   So a spare lane computes just what the last real one does, and raises no
   exception of its own.  */

#include "loops/generate/tiles/kernel.h"

namespace peepx::loops
{

/* The first and the last lane of this tile that ROW has.  */
std::pair<tree, tree>
kernel_writer::lanes_of_row (tree row)
{
  coordinate (*m_tile.row) = row;
  auto cut = [&] (tree_code code, tree edge,
                  const std::optional<index_expr> &diagonal) {
    return diagonal ? m_out.arithmetic (code, edge, m_context.index (*diagonal))
                    : edge;
  };
  return { cut (MAX_EXPR, m_first_lane, m_kernel.ragged->first),
           cut (MIN_EXPR, m_last_lane, m_kernel.ragged->last) };
}

/* Diagonals are straight, so the two outer rows tell.  */
tree
kernel_writer::has_whole_rows ()
{
  tree all = boolean_true_node;
  for (tree row : { m_rows.front (), m_rows.back () })
    {
      const auto [low, high] = lanes_of_row (row);
      all = m_out.both (all, m_out.compare (EQ_EXPR, low, m_first_lane));
      all = m_out.both (all, m_out.compare (EQ_EXPR, high, m_last_lane));
    }
  return all;
}

void
kernel_writer::run_row_by_row (tree first, tree last)
{
  auto run_row = [&] (tree row) {
    const auto [low, high] = lanes_of_row (row);
    kernel_writer alone (*this);
    alone.m_shape.rows = 1;
    alone.m_rows = { row };
    alone.m_skipped_lanes = m_out.difference (low, m_first_lane);
    alone.m_last_lane = high;
    alone.m_is_full = boolean_false_node;
    m_out.branch (m_out.compare (LE_EXPR, low, high),
                  [&] { alone.run_block (first, last); });
  };
  m_out.count (m_rows.front (), m_rows.back (), index_constant (1),
               loop_kind::brief, run_row);
}

/* PACKED is vector COLUMN of node N, as the panel has it.  The mask comes from
   signs, as not every target compares vectors of every size of lane.  GCC takes
   it out of the loop.  */
tree
kernel_writer::with_spare_lanes (tree packed, unsigned n, unsigned column)
{
  tree element = type_of (n);
  const int bytes = int_size_in_bytes (element);
  tree integer = build_nonstandard_integer_type (bytes * BITS_PER_UNIT, false);
  tree bits = vector_of (integer);
  auto fold = [&] (tree_code code, tree a, tree b) {
    return m_out.fold (code, bits, a, b);
  };
  std::vector<tree> numbers;
  for (unsigned lane = 0; lane < m_shape.width; lane++)
    numbers.push_back (build_int_cst (integer, column * m_shape.width + lane));
  tree lanes = m_out.vector_from (bits, numbers);
  tree last = m_out.difference (m_last_lane, m_first_lane);
  tree is_spare = fold (
      RSHIFT_EXPR,
      fold (BIT_IOR_EXPR,
            fold (MINUS_EXPR, lanes, m_out.splat (bits, m_skipped_lanes)),
            fold (MINUS_EXPR, m_out.splat (bits, last), lanes)),
      build_int_cst (integer_type_node, bytes * BITS_PER_UNIT - 1));

  tree real = m_out.assign (
      buffer_memory (m_out.offset (m_panel_row, m_out.scale (last, bytes)),
                     element, panel_offset (n)));
  tree own = m_out.convert (bits, packed);
  tree changes
      = fold (BIT_XOR_EXPR, own,
              m_out.convert (bits, m_out.splat (TREE_TYPE (packed), real)));
  return m_out.convert (
      TREE_TYPE (packed),
      fold (BIT_XOR_EXPR, own, fold (BIT_AND_EXPR, changes, is_spare)));
}

} // namespace peepx::loops
