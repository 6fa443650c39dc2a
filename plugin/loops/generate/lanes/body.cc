#include "loops/generate/lanes/body.h"

namespace peepx::loops
{
namespace
{

using layout = lane_value::layout;
using home = lane_home::place;

/* Runs EACH for the iterations of LOOP.  */
void
write_iterations (function_context &context, lane_storage &cells,
                  const loop_step &loop, const std::function<void ()> &each)
{
  cells.forget ();
  tree low = context.index (loop.low), high = context.index (loop.high);
  context.out.count (low, high, index_constant (loop.stride), loop.kind,
                     [&] (tree counter) {
                       context.known.symbols[loop.counter] = counter;
                       each ();
                     });
  context.known.symbols[loop.counter] = NULL_TREE;
  cells.forget ();
}

/* The assignments from NEXT on, for as long as they share a guard.  */
std::vector<const run_step *>
with_one_guard (code::const_iterator next, code::const_iterator end)
{
  std::vector<const run_step *> runs;
  for (; next != end; ++next)
    {
      const auto *run = std::get_if<run_step> (&next->action);
      if (!run || (!runs.empty () && !keeps_guard (*runs.back (), *run)))
        break;
      runs.push_back (run);
    }
  return runs;
}

class body_writer
{
public:
  body_writer (const lane_strip &strip, lane_storage &cells)
      : m_strip (strip), m_cells (cells), m_context (strip.context),
        m_out (strip.out)
  {
  }

  void write (const code &steps)
  {
    write_control (m_context, m_cells, steps,
                   { [&] (const run_step &run) { assign (run); },
                     [&] (const loop_step &loop) { inner_loop (loop); },
                     [&] (const auto &runs) { assign_guarded (runs); } });
  }

private:
  void assign (const run_step &run);
  void assign_guarded (const std::vector<const run_step *> &runs);
  void assign_in_turn (const run_step &run, node_writer &nodes);
  void each_lane (const cell &place,
                  const std::function<void (unsigned)> &visit);
  void inner_loop (const loop_step &loop);
  void loop_holding (const loop_step &loop, std::vector<held_cell> held);
  void unswitch (const loop_step &loop, const std::vector<held_cell> &held,
                 const std::vector<const run_step *> &steady);

  const lane_strip &m_strip;
  lane_storage &m_cells;
  function_context &m_context;
  function_builder &m_out;
  /* The assignments whose guard is known to hold in every lane.  */
  std::vector<const run_step *> m_unguarded;
};

void
body_writer::assign (const run_step &run)
{
  const assignment &what = *run.what;
  const cell place = located (what.write, run);
  node_writer nodes (m_strip, m_cells, run);
  auto store = [&] { m_cells.write (place, nodes.value (what.value)); };
  if (home_of (m_strip.step, place) == home::shared)
    assign_in_turn (run, nodes);
  else if (!what.guard
           || std::count (m_unguarded.begin (), m_unguarded.end (), &run))
    store ();
  else if (nodes.forms[*what.guard] == lane_form::uniform)
    m_cells.store_if (nodes.value (*what.guard).parts.front (), { place },
                      store);
  else if (can_mask (m_strip.step, run, nodes.forms))
    assign_guarded ({ &run });
  else
    assign_in_turn (run, nodes);
}

/* RUNS have the same guard.  Under one branch they share their values.  What is
   the same for all lanes may be computed if any of them needs it.  */
void
body_writer::assign_guarded (const std::vector<const run_step *> &runs)
{
  std::deque<node_writer> writers;
  std::vector<cell> places;
  for (const run_step *run : runs)
    {
      const node_writer &nodes = writers.emplace_back (m_strip, m_cells, *run);
      places.push_back (located (run->what->write, *run));
      if (std::count (m_unguarded.begin (), m_unguarded.end (), run)
          || nodes.forms[*run->what->guard] == lane_form::uniform
          || !can_mask (m_strip.step, *run, nodes.forms))
        {
          for (const run_step *each : runs)
            assign (*each);
          return;
        }
    }
  for (unsigned n = 0; n <= *runs.front ()->what->guard; n++)
    writers.front ().value (n);
  const lane_value guard = writers.front ().value (*runs.front ()->what->guard);
  m_cells.store_if (m_strip.any_lane (guard, true), places, [&] {
    for (unsigned at = 0; at < runs.size (); at++)
      {
        writers[at].follow_guard (writers.front ());
        m_cells.write (places[at], writers[at].value (runs[at]->what->value),
                       guard);
      }
  });
}

/* Calls VISIT for the lanes that store to PLACE.  Those that repeat an
   iteration have already done their part for a cell that all share.  */
void
body_writer::each_lane (const cell &place,
                        const std::function<void (unsigned)> &visit)
{
  auto all = [&] {
    for (unsigned lane = 0; lane < m_strip.lanes (); lane++)
      visit (lane);
  };
  auto new_ones = [&] {
    for (unsigned lane = 1; lane < m_strip.lanes (); lane++)
      m_out.branch (
          m_out.compare (LE_EXPR, m_strip.repeated, index_constant (lane)),
          [&] { visit (lane); });
  };
  if (home_of (m_strip.step, place) != home::shared)
    return all ();
  m_out.branch (m_out.compare (EQ_EXPR, m_strip.repeated, index_constant (0)),
                all, new_ones);
}

/* Computes in vectors what is safe and does not wait for another lane, and then
   finishes one lane after the other.  */
void
body_writer::assign_in_turn (const run_step &run, node_writer &nodes)
{
  const assignment &what = *run.what;
  const cell place = located (what.write, run);
  for (unsigned n = 0; n < what.nodes.size (); n++)
    if (const node &one = what.nodes[n];
        nodes.forms[n] != lane_form::in_turn
        && (n <= what.guard.value_or (n)
            || (one.kind == node_kind::read
                && home_of (m_strip.step, what.reads[one.index])
                       > home::shared)))
      nodes.value (n);
  const bool is_at_home = home_of (m_strip.step, place) > home::shared;
  lane_value result{ layout::scalars, m_context.element_of (place) };
  const lane_value old = is_at_home ? m_cells.read (place) : lane_value ();
  auto finish = [&] (unsigned lane) {
    std::map<unsigned, tree> done;
    tree kept = is_at_home ? m_out.variable (TYPE_MAIN_VARIANT (result.type))
                           : NULL_TREE;
    if (kept)
      m_out.store (kept, m_strip.scalar (old, lane));
    auto store = [&] {
      tree value = nodes.scalar (what.value, lane, done);
      m_strip.enter_lane (lane);
      kept ? m_out.store (kept, m_out.convert (result.type, value))
           : m_context.store (place, value);
    };
    m_cells.store_if (what.guard ? nodes.scalar (*what.guard, lane, done)
                                 : boolean_true_node,
                      { place }, store);
    if (kept)
      result.parts.push_back (m_out.assign (kept));
  };
  each_lane (place, finish);
  if (is_at_home)
    m_cells.write (place, result);
}

/* Holds those of HELD that may be touched, and that no lane touches alone.  */
void
body_writer::loop_holding (const loop_step &loop, std::vector<held_cell> held)
{
  bool has_guard = false;
  each_run (loop.body, [&] (const run_step &run) {
    has_guard
        |= run.what->guard
           && !std::count (m_unguarded.begin (), m_unguarded.end (), &run);
  });
  auto stays = [&] (const held_cell &one) {
    return has_guard && home_of (m_strip.step, one.place) == home::unmoved
           && (one.is_written || !one.is_certain);
  };
  held.erase (std::remove_if (held.begin (), held.end (), stays), held.end ());
  m_cells.hold (held, [&] {
    write_iterations (m_context, m_cells, loop, [&] { write (loop.body); });
  });
}

/* STEADY are the assignments of LOOP whose guards it does not change.  */
void
body_writer::unswitch (const loop_step &loop,
                       const std::vector<held_cell> &held,
                       const std::vector<const run_step *> &steady)
{
  tree fails = boolean_false_node;
  tree holds = steady.size () < loop.body.size () ? boolean_true_node
                                                  : boolean_false_node;
  bool can_be_mixed = loop.body.size () > 1;
  auto either = [&] (tree &so_far, tree more) {
    so_far = m_out.fold (BIT_IOR_EXPR, boolean_type_node, so_far, more);
  };
  std::vector<lane_value> guards;
  for (const run_step *run : steady)
    {
      guards.push_back (
          node_writer (m_strip, m_cells, *run).value (*run->what->guard));
      either (fails, m_strip.any_lane (guards.back (), false));
      can_be_mixed |= guards.back ().is != layout::uniform;
    }
  auto mixed = [&] {
    for (const lane_value &guard : guards)
      either (holds, m_strip.any_lane (guard, true));
    if (can_be_mixed)
      m_out.branch (holds, [&] { loop_holding (loop, held); });
  };
  auto all = [&] {
    m_unguarded = steady;
    loop_holding (loop, held);
    m_unguarded.clear ();
  };
  m_out.branch (fails, mixed, all, profile_probability::very_unlikely ());
}

/* Nothing may be loaded for a loop that does not run.  */
void
body_writer::inner_loop (const loop_step &loop)
{
  const std::vector<held_cell> held = held_cells (loop);
  std::vector<const run_step *> steady;
  for (const step &one : loop.body)
    if (const auto *run = std::get_if<run_step> (&one.action);
        run && has_steady_guard (*run, loop, held))
      steady.push_back (run);
  tree low = m_context.index (loop.low);
  m_out.branch (
      m_out.compare (LE_EXPR, low, m_context.index (loop.high)),
      [&] {
        steady.empty () ? loop_holding (loop, held)
                        : unswitch (loop, held, steady);
      },
      {}, profile_probability::very_likely ());
  m_cells.forget ();
}

} // namespace

void
write_control (function_context &context, lane_storage &cells,
               const code &steps, const lane_visitor &visitor)
{
  auto part = [&] (const code &inner) {
    return [&, inside = &inner] {
      write_control (context, cells, *inside, visitor);
      cells.forget ();
    };
  };
  for (auto one = steps.begin (); one != steps.end (); ++one)
    if (const auto runs = with_one_guard (one, steps.end ());
        visitor.guarded && runs.size () > 1)
      {
        visitor.guarded (runs);
        one += runs.size () - 1;
      }
    else if (!runs.empty ())
      visitor.run (*runs.front ());
    else if (const auto *branch = std::get_if<branch_step> (&one->action))
      context.out.branch (context.condition (branch->condition),
                          part (branch->then), part (branch->otherwise));
    else if (const loop_step &loop = std::get<loop_step> (one->action);
             visitor.inner_loop && !has_loop (loop.body))
      visitor.inner_loop (loop);
    else
      write_iterations (context, cells, loop, part (loop.body));
}

void
write_body (const lane_strip &strip, lane_storage &cells)
{
  body_writer (strip, cells).write (strip.step.body);
}

} // namespace peepx::loops
