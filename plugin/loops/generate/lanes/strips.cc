#include "loops/generate/lanes/strips.h"

#include "loops/generate/lanes/body.h"
#include "loops/generate/lanes/copies.h"

namespace peepx::loops
{
namespace
{

using layout = lane_value::layout;
using home = lane_home::place;

/* What leaves any value of TYPE as it is, under COMBINER.  */
tree
neutral (opcode combiner, tree type)
{
  return combiner == opcode::min       ? TYPE_MAX_VALUE (type)
         : combiner == opcode::max     ? TYPE_MIN_VALUE (type)
         : combiner == opcode::bit_and ? build_all_ones_cst (type)
                                       : build_zero_cst (type);
}

/* All the strips of one shape.  */
class strips_writer
{
public:
  strips_writer (function_context &context, const lanes_step &step,
                 const strip_shape &shape)
      : m_context (context), m_out (context.out), m_step (step),
        m_shape (shape), m_strip (context, step, shape.vectors),
        m_cells (m_strip)
  {
  }

  /* From the variable NEXT, which it moves on, to HIGH.  */
  void write (tree next, tree high);

private:
  void declare (home kind);
  tree length_of_strip (tree left);
  void write_strip (tree first, tree last, tree high);
  void visit (const code &steps, void (strips_writer::*each) (const cell &));
  void fetch (const cell &place);
  void put_back (const cell &place);
  void add_up (const cell &place);

  function_context &m_context;
  function_builder &m_out;
  const lanes_step &m_step;
  const strip_shape &m_shape;
  lane_strip m_strip;
  lane_storage m_cells;
};

/* Gives variables to the cells whose home is of that KIND.  */
void
strips_writer::declare (home kind)
{
  auto declare_cell = [&] (const cell &place) {
    tree type = m_context.element_of (place);
    m_cells.declare (
        place, { layout::uniform,
                 type,
                 { neutral (m_step.homes[place.array].combiner, type) } });
  };
  each_run (m_step.body, [&] (const run_step &run) {
    for (const cell &place : cells_of (run))
      if (home_of (m_step, place) == kind)
        declare_cell (place);
  });
  for (const lane_home &one : m_step.homes)
    if (one.where == kind)
      for (const code *copy : { &one.copy_in, &one.copy_out })
        each_run (*copy, [&] (const run_step &run) {
          declare_cell (located (run.what->write, run));
        });
}

void
strips_writer::visit (const code &steps,
                      void (strips_writer::*each) (const cell &))
{
  write_control (m_context, m_cells, steps, { [&] (const run_step &run) {
                   (this->*each) (located (run.what->write, run));
                 } });
}

void
strips_writer::fetch (const cell &place)
{
  m_cells.write (place, { layout::uniform,
                          m_context.element_of (place),
                          { m_context.load (place) } });
}

void
strips_writer::put_back (const cell &place)
{
  m_context.store (place,
                   m_strip.scalar (m_cells.read (place), m_strip.lanes () - 1));
}

/* Adds the parts of PLACE to the cell itself.  */
void
strips_writer::add_up (const cell &place)
{
  node combine;
  combine.code = m_step.homes[place.array].combiner;
  tree type = TYPE_MAIN_VARIANT (m_context.element_of (place));
  if (combine.code == opcode::plus && INTEGRAL_TYPE_P (type))
    type = unsigned_type_for (type);
  tree total = m_out.convert (type, m_context.load (place));
  for (tree part : m_strip.parts (m_cells.read (place), false))
    total = m_out.verbatim (code_of (combine), type, total,
                            m_out.convert (type, part));
  m_context.store (place, total);
}

/* Of the LEFT iterations, takes a vector less if that lets the last strip fill
   one: 18 run as 12 and 6, not as 16 and 2.  */
tree
strips_writer::length_of_strip (tree left)
{
  tree lanes = index_constant (m_strip.lanes ());
  if (m_shape.least == m_strip.lanes ())
    return lanes;
  tree leaves_too_few = m_out.both (
      m_out.compare (GT_EXPR, left, lanes),
      m_out.compare (LT_EXPR, left, m_out.sum (lanes, m_strip.width)));
  return m_out.select (leaves_too_few,
                       index_constant (m_strip.lanes () - m_strip.width),
                       m_out.arithmetic (MIN_EXPR, left, lanes));
}

void
strips_writer::write_strip (tree first, tree last, tree high)
{
  const std::vector<lane_home> &homes = m_step.homes;
  m_strip.begin (first, m_shape.least == m_strip.lanes () ? NULL_TREE : last);
  declare (home::variables);
  for (unsigned a = 0; a < homes.size (); a++)
    if (homes[a].is_private)
      visit (homes[a].copy_in, &strips_writer::fetch);
    else if (homes[a].where == home::buffer)
      copy_lanes (m_strip, m_cells, a, direction::inwards);
  write_body (m_strip, m_cells);
  m_cells.forget ();
  for (unsigned a = 0; a < homes.size (); a++)
    if (!homes[a].is_private && homes[a].where == home::buffer)
      copy_lanes (m_strip, m_cells, a, direction::outwards);
  auto leave_last_values = [&] {
    for (const lane_home &one : homes)
      if (one.is_private)
        visit (one.copy_out, &strips_writer::put_back);
  };
  m_out.branch (m_out.compare (EQ_EXPR, last, high), leave_last_values, {},
                profile_probability::unlikely ());
  m_cells.forget ();
}

void
strips_writer::write (tree next, tree high)
{
  tree last_start = m_out.sum (high, 1 - m_shape.least);
  auto one_strip = [&] {
    tree first = m_out.assign (next);
    tree after = m_out.sum (
        first, length_of_strip (m_out.sum (m_out.difference (high, first), 1)));
    write_strip (first, m_out.sum (after, -1), high);
    m_out.store (next, after);
    return after;
  };
  auto whole_strips = [&] {
    m_out.repeat (has_loop (m_step.body) ? loop_kind::plain : loop_kind::hot,
                  last_start, one_strip);
  };
  /* The loop over strips is entered again for one that steps back.  */
  const std::int64_t least = m_shape.least_to_step_back;
  tree latest = least ? m_out.sum (high, 1 - least) : last_start;
  auto from_next_or_earlier = [&] {
    tree wanted = m_out.assign (next);
    tree first = m_out.arithmetic (MIN_EXPR, wanted, last_start);
    m_strip.repeated = m_out.difference (wanted, first);
    m_out.store (next, first);
    whole_strips ();
    return m_out.assign (next);
  };
  auto all_strips = [&] {
    declare (home::parts);
    if (m_step.has_buffers)
      m_out.barrier ();
    least ? m_out.repeat (loop_kind::plain, latest, from_next_or_earlier)
          : whole_strips ();
    if (m_step.has_buffers)
      m_out.barrier ();
    for (const lane_home &one : m_step.homes)
      if (one.where == home::parts)
        visit (one.copy_out, &strips_writer::add_up);
  };
  tree has_enough = m_out.compare (LE_EXPR, m_out.assign (next), latest);
  if (least)
    has_enough = m_out.both (
        has_enough,
        m_out.compare (LE_EXPR, m_context.index (m_step.low), last_start));
  m_out.branch (m_out.both (has_enough, m_context.condition (m_shape.fits)),
                all_strips);
}

} // namespace

void
write_lanes (function_context &context, const lanes_step &step,
             const std::function<void ()> &rest)
{
  function_builder &out = context.out;
  tree high = context.index (step.high), next = out.variable (index_type ());
  out.store (next, context.index (step.low));
  for (const strip_shape &shape : step.shapes)
    strips_writer (context, step, shape).write (next, high);
  out.count (out.assign (next), high, index_constant (1), loop_kind::brief,
             [&] (tree counter) {
               context.known.symbols[step.lane] = counter;
               rest ();
             });
  context.known.symbols[step.lane] = NULL_TREE;
}

} // namespace peepx::loops
