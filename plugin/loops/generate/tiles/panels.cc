/* Packing: copies the values that several tiles share into panels, so that the
   kernel reads them as aligned vectors, in order, from the first cache.

   Each tile's worth of lanes has a panel, with a row for each depth.  What is
   packed is the value of a node, not only a cell: for (x[k][j] - mean[j]) it is
   the difference.  One more panel holds what is computed for each row.

     panel row k:   | node 1, lanes 0..L | node 2, lanes 0..L | ...

   There are three ways to fill one, by how the source lies in memory:

     b[k][j]    adjacent along the lanes    vectors are copied
     b[j][k]    adjacent along the depth    vectors are loaded and transposed
     otherwise, and at the edge             one value at a time  */

#include "loops/generate/tiles/kernel.h"

#include "loops/generate/walk.h"
#include "loops/generate/function/operations.h"
#include "loops/target.h"

namespace peepx::loops
{
namespace
{

/* A panel holds the depths from FIRST to LAST, for kernel number OWNER.  What
   will take its place has been prefetched for as many depths as FETCHED.  */
enum class field
{
  owner,
  first,
  last,
  fetched
};
constexpr int field_bytes = 8, record_bytes = 4 * field_bytes;

/* The record of the panel for rows comes before those for lanes.  */
tree
field_of (tree record, field which)
{
  return buffer_memory (record, index_type (), int (which) * field_bytes);
}

/* Processors shuffle fastest within blocks of this size.  */
constexpr unsigned block_bytes = 16;
constexpr unsigned transposed_depths = 4;

/* The vector that has BLOCKS side by side.  */
tree
joined (function_builder &out, std::vector<tree> blocks)
{
  while (blocks.size () > 1)
    {
      tree half = TREE_TYPE (blocks.front ());
      tree twice = build_vector_type (TREE_TYPE (half),
                                      2 * TYPE_VECTOR_SUBPARTS (half));
      for (std::size_t at = 0; at < blocks.size () / 2; at++)
        blocks[at]
            = out.construct (twice, { blocks[2 * at], blocks[2 * at + 1] });
      blocks.resize (blocks.size () / 2);
    }
  return blocks.front ();
}

} // namespace

tree
new_panel_records (function_builder &out, const code &steps)
{
  unsigned panels = 0;
  each_step (steps, [&] (const step &one) {
    if (auto *emptied = std::get_if<new_panel_step> (&one.action))
      panels = std::max (panels, emptied->for_lanes);
  });
  return out.stack_buffer ((1 + panels) * record_bytes, field_bytes);
}

void
forget_panels (function_builder &out, tree records, const new_panel_step &which)
{
  auto forget = [&] (tree number) {
    tree record = out.offset (records, out.scale (number, record_bytes));
    out.store (field_of (record, field::owner), index_constant (-1));
    for (field each : { field::first, field::last, field::fetched })
      out.store (field_of (record, each), index_constant (0));
  };
  out.count (index_constant (0), index_constant (which.for_lanes),
             index_constant (1), loop_kind::brief, forget);
}

/* Where the packed values of DEPTH lie.  */
tree
kernel_writer::panel_row (tree depth)
{
  tree steps = m_out.difference (depth, coordinate (m_tile.depths.first));
  steps = m_out.sum (steps, m_out.scale (m_panel_number, m_tile.panel_steps));
  return m_out.offset (m_context.panel (),
                       m_out.scale (steps, m_tile.panel_row_bytes));
}

/* Where packed node N starts in a row of the panel, or -1 if it is not one.  */
int
kernel_writer::panel_offset (unsigned n) const
{
  const std::vector<unsigned> &packed = m_kernel.packed;
  auto at = std::find (packed.begin (), packed.end (), n);
  if (at == packed.end ())
    return -1;
  /* All nodes get the room of the widest, which keeps each aligned.  */
  int widest = 0;
  for (unsigned other : packed)
    widest = std::max (widest, vector_bytes (type_of (other)));
  return (at - packed.begin ()) * widest * m_shape.vectors;
}

/* Where node N is kept for ROW at this depth, or null if it is not.  */
tree
kernel_writer::row_slot (unsigned n, unsigned row)
{
  /* This panel lies after those for lanes.  It has a line for each node and
     row, with the depths side by side, so that vectors can fill it.  */
  int start = m_tile.panels * m_tile.panel_steps * m_tile.panel_row_bytes;
  for (unsigned other : m_kernel.packed_by_row)
    {
      tree type = type_of (other);
      int bytes = int_size_in_bytes (type);
      int row_bytes = ROUND_UP (m_tile.panel_steps * bytes, block_bytes);
      if (other == n)
        {
          tree step = m_out.difference (coordinate (m_tile.depth),
                                        coordinate (m_tile.depths.first));
          return buffer_memory (
              m_out.offset (m_context.panel (), m_out.scale (step, bytes)),
              type, start + row * row_bytes);
        }
      start += m_shape.rows * row_bytes;
    }
  return NULL_TREE;
}

/* Whether vectors of node N are best loaded along the depth, and turned.  */
bool
kernel_writer::is_transposed (unsigned n) const
{
  tree type = type_of (n);
  int bytes = int_size_in_bytes (type);
  return (m_kernel.variations[n] & by_lane) && !m_kernel.is_vector[n]
         && m_kernel.is_adjacent_in_depth[n] && !POINTER_TYPE_P (type)
         && (bytes == 4 || bytes == 8)
         && vector_bytes (type) >= int (block_bytes);
}

/* Whether every packed node can be computed a vector at a time.  */
bool
kernel_writer::packs_by_vector (bool may_transpose) const
{
  /* By node.  What is the same in all lanes is broadcast, unless a mask.  */
  std::vector<bool> can;
  for (unsigned n = 0; n < m_what.nodes.size (); n++)
    {
      const node &one = m_what.nodes[n];
      if (!(m_kernel.variations[n] & by_lane))
        can.push_back (TREE_CODE (type_of (n)) != BOOLEAN_TYPE);
      else
        can.push_back (
            (may_transpose && is_transposed (n))
            || (m_kernel.is_vector[n]
                && std::all_of (one.operands.begin (), one.operands.end (),
                                [&] (unsigned o) { return can[o]; })));
    }
  return std::all_of (m_kernel.packed.begin (), m_kernel.packed.end (),
                      [&] (unsigned n) { return can[n]; });
}

/* The next panel reads the lanes that follow these, at the same depths.  This
   fetches those of the depth in hand.  */
void
kernel_writer::prefetch_next_panel (bool with_transposed)
{
  constexpr auto level = cache_level::second;
  for (unsigned n = 0; n < m_what.nodes.size (); n++)
    if (const node &one = m_what.nodes[n];
        one.kind == node_kind::read
        && (m_kernel.variations[n] & ~by_row) == (by_lane | by_depth))
      {
        const cell &place = m_what.reads[one.index];
        tree next = m_out.sum (m_first_lane, m_shape.lanes () * m_tile.panels);
        coordinate (*m_tile.lane) = next;
        if (m_kernel.is_vector[n])
          prefetch_lanes (place, level, false);
        else if (with_transposed && is_transposed (n))
          m_out.count (next, m_out.sum (next, m_shape.lanes () - 1),
                       index_constant (1), loop_kind::brief, [&] (tree lane) {
                         coordinate (*m_tile.lane) = lane;
                         prefetch (m_out, m_context.address (place), level);
                       });
      }
}

/* Each tile fetches a few depths, which arrive while it computes.  Panels that
   are not full are the last.  Pages beyond them may be unmapped, and the TLB
   does not remember that, so each prefetch would walk the page tables.  */
void
kernel_writer::prefetch_some_depths (tree record)
{
  constexpr int depths_a_tile = 8;
  tree fetched = m_out.assign (field_of (record, field::fetched));
  tree depth = m_out.sum (coordinate (m_tile.depths.first), fetched);
  const span &block = m_tile.panels > 1 ? m_tile.panel_lanes : m_tile.lanes;
  tree may_go_on
      = m_out.compare (EQ_EXPR,
                       m_out.sum (coordinate (block.first),
                                  m_shape.lanes () * m_tile.panels - 1),
                       coordinate (block.last));
  m_out.branch (
      m_out.both (may_go_on, m_out.compare (LE_EXPR, depth,
                                            coordinate (m_tile.depths.last))),
      [&] {
        m_out.store (field_of (record, field::fetched),
                     m_out.sum (fetched, depths_a_tile));
        for (int step = 0; step < depths_a_tile; step++)
          {
            enter_depth (m_out.sum (depth, step));
            prefetch_next_panel (step == depths_a_tile - 1);
          }
      },
      {}, profile_probability::even ());
}

/* The first vector of the read N, for a few depths from DEPTH on.  */
std::vector<tree>
kernel_writer::load_transposed (unsigned n, tree depth)
{
  const cell &place = m_what.reads[m_what.nodes[n].index];
  tree element = type_of (n);
  const unsigned side = block_bytes / int_size_in_bytes (element);
  tree block = build_vector_type (element, side);
  coordinate (m_tile.depth) = depth;
  std::vector<tree> result;
  for (unsigned square = 0; square < transposed_depths / side; square++)
    {
      std::vector<tree> vectors;
      /* Vector AT gets lanes AT, AT + SIDE and so on, a block each.  Loads put
         them in place, so that no shuffle has to cross a block.  */
      for (unsigned at = 0; at < side; at++)
        {
          std::vector<tree> blocks;
          for (unsigned lane = at; lane < m_shape.width; lane += side)
            {
              coordinate (*m_tile.lane) = m_out.sum (m_first_lane, lane);
              blocks.push_back (m_out.assign (
                  m_context.memory (place, m_context.address (place), block,
                                    square * block_bytes)));
            }
          vectors.push_back (joined (m_out, blocks));
        }
      for (tree one : transposed (m_out, vectors, m_shape.width))
        result.push_back (one);
    }
  return result;
}

/* Takes one vector of lanes at a time down the depths, a few at once.  Returns
   the first depth that is left over.  */
tree
kernel_writer::pack_transposed (tree first, tree last)
{
  tree tile_start = m_first_lane;
  auto pack_depths = [&] (tree lane, tree depth) {
    std::map<unsigned, std::vector<tree>> loaded;
    for (unsigned n = 0; n < m_what.nodes.size (); n++)
      if (is_transposed (n))
        loaded[n] = load_transposed (n, depth);
    tree row = panel_row (depth);
    for (unsigned step = 0; step < transposed_depths; step++)
      {
        enter_depth (m_out.sum (depth, step));
        /* Given the reads, `vector' computes whatever is made of them.  */
        for (const auto &[n, vectors] : loaded)
          m_vectors[{ n, 0, 0 }] = vectors[step];
        for (unsigned n : m_kernel.packed)
          {
            tree type = type_of (n);
            tree slot = m_out.offset (
                row, m_out.scale (lane, int_size_in_bytes (type)));
            m_out.store (buffer_memory (slot, vector_of (type),
                                        panel_offset (n)
                                            + step * m_tile.panel_row_bytes),
                         vector (n, 0, 0));
          }
      }
  };
  tree end = m_out.sum (last, 1);
  tree left_over = m_out.difference (
      end, m_out.arithmetic (BIT_AND_EXPR, m_out.difference (end, first),
                             index_constant (transposed_depths - 1)));
  m_out.count (
      index_constant (0), index_constant (m_shape.lanes () - 1),
      index_constant (m_shape.width), loop_kind::brief, [&] (tree lane) {
        m_first_lane = m_out.sum (tile_start, lane);
        m_out.count (first, m_out.sum (left_over, -1),
                     index_constant (transposed_depths), loop_kind::hot,
                     [&] (tree depth) { pack_depths (lane, depth); });
      });
  m_first_lane = tile_start;
  return left_over;
}

/* For a full tile.  */
void
kernel_writer::pack_vectors (tree first, tree last)
{
  each_step (first, last, loop_kind::brief, [&] (tree row) {
    for (unsigned n : m_kernel.packed)
      for (unsigned column = 0; column < m_shape.vectors; column++)
        {
          tree type = type_of (n);
          int offset = panel_offset (n) + column * vector_bytes (type);
          m_out.store (buffer_memory (row, vector_of (type), offset),
                       vector (n, 0, column));
        }
  });
}

/* Takes a few lanes at a time down all the depths, so that their addresses stay
   in registers.  */
void
kernel_writer::pack_scalars (tree first, tree last)
{
  /* Each packed node takes a register of its own for each lane.  */
  unsigned together
      = std::gcd (m_shape.lanes (), m_kernel.packed.size () > 2 ? 1u : 4u);
  auto pack_lane = [&] (tree row, tree lane) {
    m_scalars.clear ();
    /* Spare lanes repeat the last.  */
    coordinate (*m_tile.lane) = m_out.arithmetic (
        MIN_EXPR, m_out.sum (m_first_lane, lane), m_last_lane);
    for (unsigned n : m_kernel.packed)
      {
        tree type = type_of (n);
        tree slot
            = m_out.offset (row, m_out.scale (lane, int_size_in_bytes (type)));
        m_out.store (buffer_memory (slot, type, panel_offset (n)),
                     scalar (n, 0));
      }
  };
  m_out.count (index_constant (0), index_constant (m_shape.lanes () - 1),
               index_constant (together), loop_kind::brief, [&] (tree lane) {
                 each_step (first, last, loop_kind::hot, [&] (tree row) {
                   for (unsigned next = 0; next < together; next++)
                     pack_lane (row, m_out.sum (lane, next));
                 });
               });
}

/* Fills the panel for these lanes in the fastest way that they allow.  */
void
kernel_writer::pack_lanes (tree first, tree last)
{
  if (packs_by_vector (false))
    return m_out.branch (
        m_is_full, [&] { pack_vectors (first, last); },
        [&] { pack_scalars (first, last); });
  /* Transposing leaves up to three depths over, and a partial tile all.  */
  tree next = m_out.variable (index_type ());
  m_out.store (next, first);
  if (packs_by_vector (true))
    m_out.branch (m_is_full,
                  [&] { m_out.store (next, pack_transposed (first, last)); });
  pack_scalars (m_out.assign (next), last);
}

/* Fills the panel for rows.  GCC vectorizes this along the depth.  */
void
kernel_writer::pack_rows (tree first, tree last)
{
  auto pack = [&] (tree depth) {
    enter_depth (depth);
    for (unsigned n : m_kernel.packed_by_row)
      for (unsigned row = 0; row < m_shape.rows; row++)
        {
          tree value = scalar (n, row);
          m_out.store (row_slot (n, row), value);
        }
  };
  m_out.count (first, last, index_constant (1), loop_kind::independent, pack,
               {}, lanes_beyond_preference (m_element));
}

/* Packs only the depths that a kernel is about to use: the source may not
   read the others, and may not have computed them yet.  In a triangular solver,
   each tile of rows so adds a few depths to what the one before it packed.  */
void
kernel_writer::pack_missing (tree record, unsigned number, tree first,
                             tree last,
                             void (kernel_writer::*pack) (tree, tree))
{
  auto get
      = [&] (field which) { return m_out.assign (field_of (record, which)); };
  auto set = [&] (field which, tree value) {
    m_out.store (field_of (record, which), value);
  };
  tree owner = index_constant (number), before = m_out.sum (first, -1);
  /* A record holds one range of depths.  If the new range does not join it, the
     panel starts empty.  */
  tree joins = m_out.compare (EQ_EXPR, get (field::owner), owner);
  joins
      = m_out.both (joins, m_out.compare (GE_EXPR, first, get (field::first)));
  joins
      = m_out.both (joins, m_out.compare (LE_EXPR, before, get (field::last)));
  m_out.branch (joins, {}, [&] {
    set (field::owner, owner);
    set (field::first, first);
    set (field::last, before);
  });
  tree next = m_out.sum (get (field::last), 1);
  /* Only the first tile of rows finds anything missing, as a rule.  */
  m_out.branch (
      m_out.compare (LE_EXPR, next, last),
      [&] {
        (this->*pack) (next, last);
        set (field::last, last);
      },
      {}, profile_probability::unlikely ());
}

void
kernel_writer::refill (tree records, unsigned number, tree first, tree last)
{
  if (m_kernel.packed.empty ())
    return;
  /* Record 0 is that of the panel for rows.  */
  tree record = m_out.offset (
      records, m_out.scale (m_out.sum (m_panel_number, 1), record_bytes));
  /* The same lane, but not as an affine function.  Or GCC would step the
     address of each lane in every loop around the tile, and keep them all on
     the stack, for code that seldom runs.  */
  tree tile_start = std::exchange (
      m_first_lane, m_out.arithmetic (MIN_EXPR, m_first_lane, m_last_lane));
  pack_missing (record, number, first, last, &kernel_writer::pack_lanes);
  if (m_tile.row)
    prefetch_some_depths (record);
  m_first_lane = tile_start;
  if (!m_kernel.packed_by_row.empty ())
    pack_missing (records, number, first, last, &kernel_writer::pack_rows);
}

} // namespace peepx::loops
