#include "loops/generate/lanes/copies.h"

#include "loops/generate/function/operations.h"
#include "loops/generate/lanes/body.h"

namespace peepx::loops
{
namespace
{

/* Exchanges rows and columns.  Each round swaps the corners of the squares of
   one size, which in a wide vector takes an instruction or two.  Narrow ones
   are interleaved instead, which is all that SSE2 can do with bytes.  */
void
transpose (function_builder &out, std::vector<tree> &rows)
{
  const unsigned width = rows.size ();
  if (int_size_in_bytes (TREE_TYPE (rows.front ())) == 16)
    {
      rows = transposed (out, std::move (rows), width);
      return;
    }
  for (unsigned side = 1; side < width; side *= 2)
    {
      std::vector<unsigned> upper, lower;
      for (unsigned lane = 0; lane < width; lane++)
        {
          upper.push_back (lane & side ? width + lane - side : lane);
          lower.push_back (upper.back () + side);
        }
      for (unsigned row = 0; row < width; row++)
        if (!(row & side))
          {
            tree a = rows[row], b = rows[row + side];
            rows[row] = out.shuffle (a, b, upper);
            rows[row + side] = out.shuffle (a, b, lower);
          }
    }
}

/* Copies for the lanes of one vector.  */
class copier
{
public:
  copier (const lane_strip &strip, lane_storage &cells, unsigned number,
          direction way, tree vector)
      : m_strip (strip), m_cells (cells), m_context (strip.context),
        m_out (strip.out), m_way (way),
        m_element (m_context.trees.element_of (m_context.model.arrays[number])),
        m_is_careful (way == direction::outwards
                      && strip.step.homes[number].stores_only_changes),
        m_start (strip.start_of (vector)),
        m_offset (
            m_out.scale (vector, strip.width * int_size_in_bytes (m_element)))
  {
  }

  void copy_cell (const cell &place);
  void copy_row (const loop_step &loop);

private:
  tree in_memory (const cell &place, unsigned lane, tree type);
  tree in_buffer (const cell &place, unsigned lane, tree type);
  void move (const cell &place, unsigned lane, tree type);
  tree copy_block (const cell &place, symbol counter, tree first);
  tree has_same_lane (const std::vector<tree> &a, const std::vector<tree> &b);
  bool is_adjacent (const cell &place, symbol along) const
  {
    return m_strip.loads_vectors (m_element)
           && step_along (m_context.model, place, along) == 1;
  }

  const lane_strip &m_strip;
  lane_storage &m_cells;
  function_context &m_context;
  function_builder &m_out;
  const direction m_way;
  tree m_element;
  /* Cells that have not changed are not stored to.  */
  const bool m_is_careful;
  /* The first iteration of the vector, and its bytes into each cell.  */
  tree m_start, m_offset;
};

tree
copier::in_memory (const cell &place, unsigned lane, tree type)
{
  m_context.known.symbols[m_strip.step.lane] = m_out.sum (m_start, lane);
  return m_context.memory (place, m_context.address (place), type);
}

tree
copier::in_buffer (const cell &place, unsigned lane, tree type)
{
  return lane_storage::in_buffer (
      place, m_out.offset (m_cells.buffer_address (place), m_offset), type,
      lane * int_size_in_bytes (m_element));
}

void
copier::move (const cell &place, unsigned lane, tree type)
{
  tree from = in_memory (place, lane, type), to = in_buffer (place, lane, type);
  if (m_way == direction::outwards)
    std::swap (from, to);
  tree value = m_out.assign (from);
  m_out.branch (m_is_careful ? m_out.compare (NE_EXPR, value,
                                              m_out.assign (unshare_expr (to)))
                             : boolean_true_node,
                [&] { m_out.store (to, value); });
}

void
copier::copy_cell (const cell &place)
{
  if (is_adjacent (place, m_strip.step.lane) && !m_is_careful)
    return move (place, 0, m_strip.vector_of (m_element));
  for (unsigned lane = 0; lane < m_strip.width; lane++)
    move (place, lane, bits_of (m_element));
}

/* Whether some lane has the same bits in a vector of A as in that of B.  */
tree
copier::has_same_lane (const std::vector<tree> &a, const std::vector<tree> &b)
{
  tree bits = bits_of (TREE_TYPE (a.front ())), any = build_zero_cst (bits);
  for (unsigned at = 0; at < a.size (); at++)
    {
      tree own = m_out.convert (bits, a[at]);
      tree same = m_out.verbatim (EQ_EXPR, truth_type_for (bits), own,
                                  m_out.convert (bits, b[at]));
      any = m_out.fold (BIT_IOR_EXPR, bits, any,
                        m_out.verbatim (VEC_COND_EXPR, bits, same,
                                        build_minus_one_cst (bits),
                                        build_zero_cst (bits)));
    }
  return m_strip.any_bit (any);
}

/* The block of PLACE that starts where COUNTER is FIRST.  Returns whether it is
   still to be copied.  */
tree
copier::copy_block (const cell &place, symbol counter, tree first)
{
  tree type = m_strip.vector_of (m_element);
  auto side = [&] (bool is_buffer, unsigned at) {
    m_context.known.symbols[counter] = m_out.sum (first, is_buffer ? at : 0);
    return is_buffer ? in_buffer (place, 0, type) : in_memory (place, at, type);
  };
  auto load = [&] (bool is_buffer) {
    std::vector<tree> all;
    for (unsigned at = 0; at < m_strip.width; at++)
      all.push_back (m_out.assign (side (is_buffer, at)));
    return all;
  };
  const bool to_buffer = m_way == direction::inwards;
  std::vector<tree> rows = load (!to_buffer);
  transpose (m_out, rows);
  tree is_left
      = m_is_careful ? has_same_lane (rows, load (false)) : boolean_false_node;
  auto store = [&] {
    for (unsigned at = 0; at < m_strip.width; at++)
      m_out.store (side (to_buffer, at), rows[at]);
  };
  m_out.branch (is_left, {}, store, profile_probability::unlikely ());
  return is_left;
}

void
copier::copy_row (const loop_step &loop)
{
  const auto *run = loop.body.size () == 1
                        ? std::get_if<run_step> (&loop.body.front ().action)
                        : nullptr;
  auto one_by_one = [&] (tree first, tree last) {
    m_out.count (first, last, index_constant (loop.stride), loop_kind::brief,
                 [&] (tree counter) {
                   m_context.known.symbols[loop.counter] = counter;
                   write_control (m_context, m_cells, loop.body,
                                  { [&] (const run_step &one) {
                                    copy_cell (located (one.what->write, one));
                                  } });
                 });
  };
  tree low = m_context.index (loop.low), high = m_context.index (loop.high);
  const unsigned width = m_strip.width;
  if (!run || loop.stride != 1 || width > widest_block
      || !is_adjacent (located (run->what->write, *run), loop.counter))
    return one_by_one (low, high);
  m_out.count (
      low, high, index_constant (width), loop_kind::brief, [&] (tree at) {
        tree end = m_out.sum (at, width - 1);
        tree is_left = m_out.variable (boolean_type_node);
        m_out.store (is_left, boolean_true_node);
        m_out.branch (m_out.compare (LE_EXPR, end, high), [&] {
          m_out.store (is_left, copy_block (located (run->what->write, *run),
                                            loop.counter, at));
        });
        m_out.branch (
            m_out.assign (is_left),
            [&] { one_by_one (at, m_out.arithmetic (MIN_EXPR, end, high)); },
            {}, profile_probability::unlikely ());
      });
}

} // namespace

void
copy_lanes (const lane_strip &strip, lane_storage &cells, unsigned number,
            direction way)
{
  const lane_home &home = strip.step.homes[number];
  const code &steps = way == direction::inwards ? home.copy_in : home.copy_out;
  if (steps.empty ())
    return;
  const bindings outside = strip.context.known;
  auto copy_vector = [&] (tree vector) {
    copier one (strip, cells, number, way, vector);
    write_control (strip.context, cells, steps,
                   { [&] (const run_step &run) {
                      one.copy_cell (located (run.what->write, run));
                    },
                     [&] (const loop_step &loop) { one.copy_row (loop); } });
  };
  strip.out.count (index_constant (0), index_constant (strip.vectors - 1),
                   index_constant (1), loop_kind::brief, copy_vector);
  strip.context.known = outside;
}

} // namespace peepx::loops
