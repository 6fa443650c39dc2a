/* The loop along the depth, and the prefetches that keep it fed.  */

#include "loops/generate/tiles/kernel.h"

#include "loops/generate/tiles/vectors.h"
#include "loops/target.h"

namespace peepx::loops
{
namespace
{

tree
lane_of (gimple_builder &out, tree vector, unsigned lane)
{
  tree element = TREE_TYPE (TREE_TYPE (vector));
  return out.extract (element, vector,
                      lane * tree_to_uhwi (TYPE_SIZE (element)));
}

} // namespace

kernel_writer::kernel_writer (function_context &context,
                              const register_tile_step &tile,
                              const kernel &kernel)
    : m_context (context), m_out (context.out), m_tile (tile),
      m_kernel (kernel), m_what (*kernel.what), m_shape (tile.shape),
      m_element (context.element_of (m_what.write))
{
  m_out.move_to (m_context.trees.statements[m_what.origin]);
  /* Coordinates that are neither row, lane nor depth belong to outer loops.  */
  for (auto [dimension, holder] : tile.fixed)
    coordinate (dimension) = coordinate (holder);
  /* Spare rows repeat the last.  */
  for (unsigned row = 0; tile.row && row < m_shape.rows; row++)
    m_rows.push_back (
        row == 0 ? coordinate (tile.rows.first)
                 : m_out.arithmetic (MIN_EXPR, m_out.sum (m_rows.front (), row),
                                     coordinate (tile.rows.last)));
  if (tile.lane)
    {
      m_first_lane = coordinate (tile.lanes.first);
      m_last_lane = coordinate (tile.lanes.last);
      if (tile.panels > 1)
        m_panel_number = m_out.arithmetic (
            EXACT_DIV_EXPR,
            m_out.difference (m_first_lane,
                              coordinate (tile.panel_lanes.first)),
            index_constant (m_shape.lanes ()));
      /* Without rows there is no panel to pad, and only full tiles get here. */
      if (tile.row)
        m_is_full = m_out.compare (
            EQ_EXPR, m_out.sum (m_first_lane, m_shape.lanes () - 1),
            m_last_lane);
    }
}

/* The type of one register's worth of ELEMENT, which is ELEMENT itself in a
   tile of scalars.  */
tree
kernel_writer::vector_of (tree element) const
{
  return lanes_type (element, m_shape.width, m_element);
}

int
kernel_writer::vector_bytes (tree element) const
{
  return int_size_in_bytes (element) * m_shape.width;
}

/* Runs BODY for each depth from FIRST to LAST, with its row of the panel if
 * there is one.  */
void
kernel_writer::each_step (tree first, tree last, loop_kind kind,
                          const std::function<void (tree)> &body)
{
  m_out.count (first, last, index_constant (1), kind, [&] (tree depth) {
    enter_depth (depth);
    body (m_kernel.packed.empty () ? NULL_TREE : panel_row (depth));
  });
}

/* A tile starts by loading its sums, so it would wait for all of them.  This
   fetches those of the tile below, which runs next.  A tile that lacks rows is
   the last, and fetches its own.  */
void
kernel_writer::prefetch_next_sums ()
{
  if (m_kernel.packed.empty () || !m_kernel.has_adjacent_sums || m_skipped_lanes
      || m_what.write.where != cell::place::memory)
    return;
  coordinate (*m_tile.lane) = m_first_lane;
  tree has_all_rows = m_out.compare (
      EQ_EXPR, m_out.sum (m_rows.front (), m_shape.rows - 1), m_rows.back ());
  tree ahead = m_out.select (has_all_rows, index_constant (m_shape.rows),
                             index_constant (0));
  for (unsigned row = 0; row < m_shape.rows; row++)
    {
      coordinate (*m_tile.row)
          = m_out.arithmetic (PLUS_EXPR, m_rows[row], ahead);
      prefetch_lanes (m_what.write, cache_level::first, true);
    }
}

/* In a[k][i] each depth is a new row of the array.  The processor's own
   prefetcher stops at the end of each page, and so does not follow that.  */
void
kernel_writer::prefetch_rows ()
{
  tree depth = coordinate (m_tile.depth);
  constexpr int depths_ahead = 8;
  for (unsigned read : m_kernel.jumping_reads)
    {
      enter_depth (m_out.sum (depth, depths_ahead));
      enter_row (m_shape.rows - 1);
      prefetch (m_out, m_context.address (m_what.reads[read]),
                cache_level::first);
    }
  enter_depth (depth);
}

/* Fetches a tile's width of cells from PLACE on.  The line that holds the first
   may have come with the cells before it.  */
void
kernel_writer::prefetch_lanes (const cell &place, cache_level level,
                               bool with_first)
{
  constexpr int line_bytes = 64;
  tree start = m_context.address (place);
  int bytes = m_shape.vectors * vector_bytes (m_context.element_of (place));
  if (with_first)
    prefetch (m_out, start, level);
  for (int at = bytes - 1; at > 0; at -= line_bytes)
    prefetch (m_out, m_out.offset (start, size_int (at)), level);
}

/* One update of all the sums at a time, and within it one row at a time, keeps
   the fewest operands alive.  */
void
kernel_writer::update_sums (tree panel_row)
{
  prefetch_rows ();
  m_panel_row = panel_row;
  auto each_sum = [&] (auto action) {
    for (unsigned row = 0; row < m_shape.rows; row++)
      for (unsigned column = 0; column < m_shape.vectors; column++)
        action (row, column);
  };
  /* `vector' remembers what it has written, so asking for the nodes in this
     order is what orders the statements.  */
  for (unsigned n : steps_of_update (m_what, m_kernel.variations))
    each_sum ([&] (unsigned r, unsigned c) { vector (n, r, c); });
  each_sum ([&] (unsigned r, unsigned c) {
    m_out.store (
        m_sums[r * m_shape.vectors + c],
        m_out.convert (vector_of (m_element), vector (m_what.value, r, c)));
  });
}

/* A complex product by the textbook formula is ISO C's unless it gives a NaN.
   The comparison is quiet.  */
tree
kernel_writer::has_no_nan ()
{
  tree none = boolean_true_node;
  for (tree sum : m_sums)
    {
      tree all = m_out.assign (sum);
      for (unsigned lane = 0; lane < m_shape.width; lane++)
        {
          tree one = m_shape.width == 1 ? all : lane_of (m_out, all, lane);
          none = m_out.both (none, m_out.compare (ORDERED_EXPR, one, one));
        }
    }
  return none;
}

/* A kernel that gives up has stored nothing, so plain loops can start afresh
   from the same depth.  */
tree
kernel_writer::run_block (tree first, tree last)
{
  for (unsigned at = 0; at < m_shape.rows * m_shape.vectors; at++)
    m_sums.push_back (m_out.variable (vector_of (m_element)));
  move_sums (false);
  prefetch_next_sums ();
  each_step (first, last, loop_kind::hot,
             [&] (tree row) { update_sums (row); });
  tree is_exact = m_kernel.gives_up_on_nan ? has_no_nan () : boolean_true_node;
  m_out.branch (is_exact, [&] { move_sums (true); });
  return m_out.select (is_exact, m_out.sum (last, 1), first);
}

tree
kernel_writer::run (tree first, tree last)
{
  if (!m_kernel.ragged)
    return run_block (first, last);
  m_out.branch (
      has_whole_rows (), [&] { kernel_writer (*this).run_block (first, last); },
      [&] { run_row_by_row (first, last); });
  return m_out.sum (last, 1);
}

} // namespace peepx::loops
