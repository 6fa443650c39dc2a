/* A kernel packs what the panel still lacks, loads its sums, runs along the
   depth and stores them.

   A tile at the edge of the domain runs the same loop as a full one.  Its spare
   rows and lanes repeat the last real one, so they touch no memory and raise no
   exception that the source does not.  */

#include "loops/generate/tile.h"

#include "loops/schedule/machine.h"

namespace peepx::loops
{
namespace
{

class kernel_writer
{
public:
  kernel_writer (frame &here, const register_tile_step &tile,
                 const kernel &kernel);

  void refill (const panel_state &panel, unsigned number, tree first,
               tree last);
  tree run (tree first, tree last);

private:
  using key = std::tuple<unsigned, unsigned, unsigned>;

  tree &coordinate (symbol which) { return m_here.known.symbols[which]; }
  tree vector_of (tree element) const;
  int vector_bytes (tree element) const;
  void each_step (tree first, tree last, loop_kind kind,
                  const std::function<void (tree)> &body);
  int panel_offset (unsigned n) const;
  tree scalar (unsigned n, unsigned row);
  tree vector (unsigned n, unsigned row, unsigned column);
  tree vector_operation (const node &one, std::vector<tree> operands);
  void enter_depth (tree depth);
  void enter_row (unsigned row);
  bool packs_by_vector (unsigned n) const;
  void prefetch_next_panel ();
  void prefetch_next_sums ();
  void prefetch_rows ();
  void prefetch_lanes (const cell &place, function_builder::cache level,
                       bool with_first);
  void pack_vectors (tree first, tree last);
  void pack_scalars (tree first, tree last);
  tree differs (tree a, tree b);
  void copy_sums (bool is_out);
  void move_sums (bool is_out);
  void update_sums (tree panel_row);
  tree has_no_nan ();
  tree gather (unsigned n, unsigned column);

  frame &m_here;
  function_builder &m_out;
  const register_tile_step &m_tile;
  const kernel &m_kernel;
  const assignment &m_what;
  const tile_shape &m_shape;
  tree m_element;
  /* The coordinate of each row, and of the first and the last lane.  */
  std::vector<tree> m_rows;
  tree m_first_lane = NULL_TREE, m_last_lane = NULL_TREE;
  tree m_is_full = boolean_true_node;
  /* Variables, by row and then by column.  */
  std::vector<tree> m_sums;
  /* Holds the sums side by side where memory does not.  */
  tree m_staging = NULL_TREE;
  /* Where packed values are read, or null while they are computed.  */
  tree m_panel_row = NULL_TREE;
  /* The values of this depth, by node, row and column.  */
  std::map<key, tree> m_scalars, m_vectors;
};

kernel_writer::kernel_writer (frame &here, const register_tile_step &tile,
                              const kernel &kernel)
    : m_here (here), m_out (here.out), m_tile (tile), m_kernel (kernel),
      m_what (*kernel.what), m_shape (tile.shape),
      m_element (here.model.arrays[m_what.write.array].element_type)
{
  m_out.set_location (m_what.location);
  for (auto [dimension, holder] : tile.fixed)
    coordinate (dimension) = coordinate (holder);
  for (unsigned row = 0; tile.row && row < m_shape.rows; row++)
    m_rows.push_back (
        row == 0 ? coordinate (tile.rows.first)
                 : here.arithmetic (MIN_EXPR, here.add (m_rows.front (), row),
                                    coordinate (tile.rows.last)));
  if (tile.lane)
    {
      m_first_lane = coordinate (tile.lanes.first);
      m_last_lane = coordinate (tile.lanes.last);
      if (tile.row)
        m_is_full = here.compare (EQ_EXPR,
                                  here.add (m_first_lane, m_shape.lanes () - 1),
                                  m_last_lane);
    }
}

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

/* Runs BODY for each step of the reduction over the depths from FIRST to LAST,
   with its row of the panel if there is one.  */
void
kernel_writer::each_step (tree first, tree last, loop_kind kind,
                          const std::function<void (tree)> &body)
{
  tree row
      = m_kernel.packed.empty () ? NULL_TREE : m_out.variable (ptr_type_node);
  if (row)
    {
      tree steps = m_here.arithmetic (
          MULT_EXPR, m_here.subtract (first, coordinate (m_tile.depths.first)),
          m_here.index (m_tile.window_steps));
      m_out.write (row,
                   m_out.offset (m_here.panel (),
                                 m_here.scale (steps, m_tile.panel_row_bytes)));
    }
  std::function<void (std::size_t)> inside = [&] (std::size_t level) {
    if (level == m_tile.window.size ())
      {
        enter_depth (coordinate (m_tile.depth));
        tree now = row ? m_out.read (row) : NULL_TREE;
        body (now);
        if (row)
          m_out.write (row,
                       m_out.offset (now, size_int (m_tile.panel_row_bytes)));
        return;
      }
    const auto &loop = m_tile.window[level];
    m_out.count (coordinate (loop.second.first), coordinate (loop.second.last),
                 index_constant (1), loop_kind::brief, [&] (tree at) {
                   coordinate (loop.first) = at;
                   inside (level + 1);
                 });
  };
  m_out.count (first, last, index_constant (1), kind, [&] (tree depth) {
    coordinate (m_tile.depth) = depth;
    inside (0);
  });
}

/* Where packed node N starts in a row of the panel, or -1 if it is not one.  */
int
kernel_writer::panel_offset (unsigned n) const
{
  const std::vector<unsigned> &packed = m_kernel.packed;
  auto at = std::find (packed.begin (), packed.end (), n);
  if (at == packed.end ())
    return -1;
  int widest = 0;
  for (unsigned other : packed)
    widest = std::max (widest, vector_bytes (m_what.nodes[other].type));
  return (at - packed.begin ()) * widest * m_shape.vectors;
}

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
  if (!(m_kernel.variations[n] & by_row))
    row = 0;
  tree &value = m_scalars[{ n, row, 0 }];
  if (value)
    return value;
  std::vector<tree> operands;
  for (unsigned operand : m_what.nodes[n].operands)
    operands.push_back (scalar (operand, row));
  enter_row (row);
  return value = m_here.evaluate (m_what, m_what.nodes[n], operands);
}

tree
kernel_writer::vector_operation (const node &one, std::vector<tree> operands)
{
  if (m_shape.width == 1)
    return m_here.evaluate (m_what, one, operands);
  tree type = vector_of (one.type);
  if (one.kind == node_kind::call)
    {
      auto_vec<tree> arguments;
      for (tree operand : operands)
        arguments.safe_push (operand);
      return m_out.call (
          gimple_build_call_internal_vec (internal_form (one), arguments),
          type);
    }
  if (CONVERT_EXPR_CODE_P (one.code))
    return m_out.convert (type, operands[0]);
  if (TREE_CODE_CLASS (one.code) == tcc_comparison)
    type = truth_type_for (TREE_TYPE (operands[0]));
  return m_out.apply (one.code == COND_EXPR ? VEC_COND_EXPR : one.code, type,
                      operands);
}

/* Node N, which has no operands, for each lane of vector COLUMN in turn.  */
tree
kernel_writer::gather (unsigned n, unsigned column)
{
  std::vector<tree> lanes;
  for (unsigned lane = 0; lane < m_shape.width; lane++)
    {
      coordinate (*m_tile.lane)
          = m_here.add (m_first_lane, column * m_shape.width + lane);
      lanes.push_back (m_here.evaluate (m_what, m_what.nodes[n], {}));
    }
  return m_out.vector_from (vector_of (m_what.nodes[n].type), lanes);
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
  if (!(bits & (by_lane | by_sum)))
    return value = m_shape.width == 1
                       ? scalar (n, row)
                       : m_out.splat (vector_of (one.type), scalar (n, row));
  tree type = vector_of (one.type);
  int bytes_on = column * vector_bytes (one.type);
  if (int offset = panel_offset (n); m_panel_row && offset >= 0)
    return value
           = m_out.read (buffer_memory (m_panel_row, type, offset + bytes_on));
  if (one.kind == node_kind::read && (bits & by_sum))
    return value = m_out.convert (
               type, m_out.read (m_sums[row * m_shape.vectors + column]));
  if (!m_kernel.is_vector[n])
    return value = gather (n, column);
  if (one.kind == node_kind::read)
    {
      const cell &place = m_what.reads[one.index];
      coordinate (*m_tile.lane) = m_first_lane;
      return value = m_out.read (
                 m_here.memory (place, m_here.address (place), type, bytes_on));
    }
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    operands.push_back (vector (operand, row, column));
  return value = vector_operation (one, operands);
}

bool
kernel_writer::packs_by_vector (unsigned n) const
{
  const node &one = m_what.nodes[n];
  if (!(m_kernel.variations[n] & by_lane))
    return TREE_CODE (one.type) != BOOLEAN_TYPE;
  return m_kernel.is_vector[n]
         && std::all_of (one.operands.begin (), one.operands.end (),
                         [&] (unsigned o) { return packs_by_vector (o); });
}

/* The next panel reads the lanes that follow these, at the same depths.  */
void
kernel_writer::prefetch_next_panel ()
{
  for (unsigned n = 0; n < m_what.nodes.size (); n++)
    if (const node &one = m_what.nodes[n];
        one.kind == node_kind::read && m_kernel.is_vector[n]
        && (m_kernel.variations[n] & ~by_row) == (by_lane | by_depth))
      {
        coordinate (*m_tile.lane) = m_here.add (m_first_lane, m_shape.lanes ());
        prefetch_lanes (m_what.reads[one.index],
                        function_builder::cache::second, false);
      }
}

/* A tile starts by loading its sums, so it would wait for all of them.  */
void
kernel_writer::prefetch_next_sums ()
{
  if (m_kernel.packed.empty () || !m_kernel.has_adjacent_sums
      || m_what.write.where != cell::place::memory)
    return;
  coordinate (*m_tile.lane) = m_first_lane;
  for (unsigned row = 0; row < m_shape.rows; row++)
    {
      coordinate (*m_tile.row)
          = m_here.add (m_rows.front (), m_shape.rows + row);
      prefetch_lanes (m_what.write, function_builder::cache::first, true);
    }
}

/* The processor's own prefetcher stops at the end of each page.  */
void
kernel_writer::prefetch_rows ()
{
  tree depth = coordinate (m_tile.depth);
  constexpr int depths_ahead = 8;
  for (unsigned read : m_kernel.jumping_reads)
    {
      enter_depth (m_here.add (depth, depths_ahead));
      enter_row (m_shape.rows - 1);
      m_out.prefetch (m_here.address (m_what.reads[read]),
                      function_builder::cache::first);
    }
  enter_depth (depth);
}

/* Fetches a tile's width of cells from PLACE on.  The line that holds the first
   may have come with the cells before it.  */
void
kernel_writer::prefetch_lanes (const cell &place, function_builder::cache level,
                               bool with_first)
{
  constexpr int line_bytes = 64;
  tree start = m_here.address (place);
  int bytes = m_shape.vectors
              * vector_bytes (m_here.model.arrays[place.array].element_type);
  if (with_first)
    m_out.prefetch (start, level);
  for (int at = bytes - 1; at > 0; at -= line_bytes)
    m_out.prefetch (m_out.offset (start, size_int (at)), level);
}

void
kernel_writer::pack_vectors (tree first, tree last)
{
  each_step (first, last, loop_kind::brief, [&] (tree row) {
    prefetch_next_panel ();
    for (unsigned n : m_kernel.packed)
      for (unsigned column = 0; column < m_shape.vectors; column++)
        {
          tree type = m_what.nodes[n].type;
          int offset = panel_offset (n) + column * vector_bytes (type);
          m_out.write (buffer_memory (row, vector_of (type), offset),
                       vector (n, 0, column));
        }
  });
}

/* Takes a few lanes at a time down all the depths, so that their addresses stay
   in registers.  */
void
kernel_writer::pack_scalars (tree first, tree last)
{
  unsigned together
      = std::gcd (m_shape.lanes (), m_kernel.packed.size () > 2 ? 1u : 4u);
  auto pack_lane = [&] (tree row, tree lane) {
    m_scalars.clear ();
    coordinate (*m_tile.lane) = m_here.arithmetic (
        MIN_EXPR, m_here.add (m_first_lane, lane), m_last_lane);
    for (unsigned n : m_kernel.packed)
      {
        tree type = m_what.nodes[n].type;
        tree slot
            = m_out.offset (row, m_here.scale (lane, int_size_in_bytes (type)));
        m_out.write (buffer_memory (slot, type, panel_offset (n)),
                     scalar (n, 0));
      }
  };
  m_out.count (index_constant (0), index_constant (m_shape.lanes () - 1),
               index_constant (together), loop_kind::brief, [&] (tree lane) {
                 each_step (first, last, loop_kind::hot, [&] (tree row) {
                   for (unsigned next = 0; next < together; next++)
                     pack_lane (row, m_here.add (lane, next));
                 });
               });
}

/* Packs only the depths that a kernel is about to use: the source may not
   read the others, and may not have computed them yet.  */
void
kernel_writer::refill (const panel_state &panel, unsigned number, tree first,
                       tree last)
{
  tree owner = index_constant (number);
  tree joins = m_here.both (
      m_here.compare (EQ_EXPR, m_out.read (panel.owner), owner),
      m_here.both (m_here.compare (GE_EXPR, first, m_out.read (panel.first)),
                   m_here.compare (LE_EXPR, m_here.add (first, -1),
                                   m_out.read (panel.last))));
  m_out.branch (joins, {}, [&] {
    m_out.write (panel.owner, owner);
    m_out.write (panel.first, first);
    m_out.write (panel.last, m_here.add (first, -1));
  });
  tree next = m_here.add (m_out.read (panel.last), 1);
  bool by_vector
      = std::all_of (m_kernel.packed.begin (), m_kernel.packed.end (),
                     [&] (unsigned n) { return packs_by_vector (n); });
  m_out.branch (
      m_here.compare (LE_EXPR, next, last),
      [&] {
        m_out.branch (
            by_vector ? m_is_full : boolean_false_node,
            [&] { pack_vectors (next, last); },
            [&] { pack_scalars (next, last); });
        m_out.write (panel.last, last);
      },
      {}, profile_probability::unlikely ());
}

/* Whether A and B differ in any bit.  */
tree
kernel_writer::differs (tree a, tree b)
{
  tree bits = build_nonstandard_integer_type (
      tree_to_uhwi (TYPE_SIZE (m_element)), true);
  a = m_out.compute (VIEW_CONVERT_EXPR, bits, a);
  return m_here.compare (NE_EXPR, a,
                         m_out.compute (VIEW_CONVERT_EXPR, bits, b));
}

/* Copies between the cells and the staging buffer.  */
void
kernel_writer::copy_sums (bool is_out)
{
  int bytes = int_size_in_bytes (m_element);
  auto copy = [&] (unsigned row, tree lane) {
    enter_row (row);
    coordinate (*m_tile.lane) = m_here.arithmetic (
        MIN_EXPR, m_here.add (m_first_lane, lane), m_last_lane);
    tree cell = m_here.memory (m_what.write, m_here.address (m_what.write),
                               m_element);
    tree staged
        = buffer_memory (m_out.offset (m_staging, m_here.scale (lane, bytes)),
                         m_element, row * m_shape.lanes () * bytes);
    tree value = m_out.read (is_out ? staged : cell);
    m_out.branch (is_out && m_kernel.stores_only_changes
                      ? differs (value, m_out.read (unshare_expr (cell)))
                      : boolean_true_node,
                  [&] { m_out.write (is_out ? cell : staged, value); });
  };
  m_out.count (index_constant (0), index_constant (m_shape.lanes () - 1),
               index_constant (1), loop_kind::brief, [&] (tree lane) {
                 for (unsigned row = 0; row < m_shape.rows; row++)
                   copy (row, lane);
               });
}

/* Loads the sums into their registers, or stores them.  */
void
kernel_writer::move_sums (bool is_out)
{
  tree type = vector_of (m_element);
  int bytes = vector_bytes (m_element);
  auto move = [&] (tree sum, tree memory) {
    m_out.write (is_out ? memory : sum, m_out.read (is_out ? sum : memory));
  };
  auto directly = [&] {
    if (m_tile.lane)
      coordinate (*m_tile.lane) = m_first_lane;
    for (unsigned row = 0; row < m_shape.rows; row++)
      {
        enter_row (row);
        tree address = m_here.address (m_what.write);
        for (unsigned column = 0; column < m_shape.vectors; column++)
          move (m_sums[row * m_shape.vectors + column],
                m_here.memory (m_what.write, address, type, column * bytes));
      }
  };
  auto staged = [&] {
    if (!m_staging)
      m_staging = m_out.stack_buffer (m_sums.size () * bytes);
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
  std::vector<unsigned> users (m_what.nodes.size ());
  for (const node &one : m_what.nodes)
    for (unsigned operand : one.operands)
      users[operand]++;
  for (unsigned n = 0; n <= m_what.value; n++)
    {
      const node &one = m_what.nodes[n];
      bool is_step = n == m_what.value
                     || (one.operands.size () > 1 && users[n] == 1
                         && TREE_CODE (one.type) != BOOLEAN_TYPE);
      if (is_step && (m_kernel.variations[n] & by_sum))
        each_sum ([&] (unsigned r, unsigned c) { vector (n, r, c); });
    }
  each_sum ([&] (unsigned r, unsigned c) {
    m_out.write (
        m_sums[r * m_shape.vectors + c],
        m_out.convert (vector_of (m_element), vector (m_what.value, r, c)));
  });
}

tree
kernel_writer::has_no_nan ()
{
  tree none = boolean_true_node;
  for (tree sum : m_sums)
    {
      tree all = m_out.read (sum);
      for (unsigned lane = 0; lane < m_shape.width; lane++)
        {
          tree one = m_shape.width == 1 ? all : m_out.lane_of (all, lane);
          none = m_here.both (none, m_here.compare (ORDERED_EXPR, one, one));
        }
    }
  return none;
}

tree
kernel_writer::run (tree first, tree last)
{
  for (unsigned at = 0; at < m_shape.rows * m_shape.vectors; at++)
    m_sums.push_back (m_out.variable (vector_of (m_element)));
  move_sums (false);
  prefetch_next_sums ();
  each_step (first, last, loop_kind::hot,
             [&] (tree row) { update_sums (row); });
  tree is_exact = m_kernel.gives_up_on_nan ? has_no_nan () : boolean_true_node;
  m_out.branch (is_exact, [&] { move_sums (true); });
  return m_out.compute (COND_EXPR, index_type (), is_exact,
                        m_here.add (last, 1), first);
}

} // namespace

tree
write_kernel (frame &here, const register_tile_step &tile, unsigned number,
              const panel_state &panel, tree first, tree last)
{
  kernel_writer writer (here, tile, tile.kernels[number]);
  if (!tile.kernels[number].packed.empty ())
    writer.refill (panel, number, first, last);
  return writer.run (first, last);
}

} // namespace peepx::loops
