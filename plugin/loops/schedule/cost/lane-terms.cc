/* The price of a loop in lanes:

     strips * (the copies + the body)  +  the iterations that are left over

   A strip that is not full costs as much as one that is.  */

#include "loops/schedule/cost/lane-work.h"
#include "loops/schedule/cost/terms.h"
#include "loops/schedule/lanes/cells.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* The instructions that copy the cells of one array, for one vector.  */
class copy_price
{
public:
  copy_price (const scop &model, const lanes_step &strips,
              const lane_home &home, bool is_outwards)
  {
    const double care = is_outwards && home.stores_only_changes;
    m_width = strips.width;
    m_cell = home.is_private ? 3 : (3 + 3 * care) * m_width;
    m_steps = is_outwards ? home.copy_out : home.copy_in;
    each_run (m_steps, [&] (const run_step &run) {
      if (!care
          && step_along (model, located (run.what->write, run), strips.lane)
                 == 1)
        m_cell = 4;
    });
    each_inner_loop (m_steps, [&] (const loop_step &loop) {
      each_run (loop.body, [&] (const run_step &run) {
        if (!home.is_private && loop.body.size () == 1
            && m_width <= widest_block
            && step_along (model, located (run.what->write, run), loop.counter)
                   == 1)
          m_cell_in_block
              = 4 + m_width / 2.0 + 2 * std::log2 (m_width) + 3 * care;
      });
    });
  }

  double instructions (evaluation &state) const { return of (m_steps, state); }

private:
  double of (const code &steps, evaluation &state) const
  {
    double total = 0;
    for (const step &one : steps)
      if (const auto *branch = std::get_if<branch_step> (&one.action))
        total += 2
                 + of (state.of (branch->condition) ? branch->then
                                                    : branch->otherwise,
                       state);
      else if (const auto *loop = std::get_if<loop_step> (&one.action))
        total += of (*loop, state);
      else
        total += m_cell;
    return total;
  }

  double of (const loop_step &loop, evaluation &state) const
  {
    const std::int64_t low = state.of (loop.low), high = state.of (loop.high);
    const std::int64_t trips = low > high ? 0 : (high - low) / loop.stride + 1;
    const std::int64_t in_blocks = m_cell_in_block && !has_loop (loop.body)
                                       ? trips - trips % m_width
                                       : 0;
    state.values[loop.counter] = low + (high - low) / 2;
    return 8 + 2 * m_width + in_blocks * m_cell_in_block
           + (trips - in_blocks) * (2 + of (loop.body, state));
  }

  code m_steps;
  std::int64_t m_width;
  /* For a cell on its own, and in a block that is turned in registers.  */
  double m_cell, m_cell_in_block = 0;
};

/* How many strips of SHAPE run in a loop of that EXTENT.  They shorten LEFT. */
std::int64_t
take_strips (const strip_shape &shape, std::int64_t width, std::int64_t extent,
             std::int64_t &left)
{
  const std::int64_t lanes = shape.vectors * width;
  if (shape.least_to_step_back && extent >= lanes
      && left % lanes >= shape.least_to_step_back)
    return std::exchange (left, 0) / lanes + 1;
  if (left < shape.least)
    return 0;
  std::int64_t count = (left - shape.least) / lanes + 1;
  left = std::max<std::int64_t> (left - count * lanes, 0);
  if (shape.least < lanes && left > 0 && left < width
      && (left += width) >= shape.least)
    count++, left = 0;
  return count;
}

} // namespace

/* RUNS, which are the whole body of a loop if its COUNTER is given.  */
term
term_builder::straight_in_lanes (const code &runs,
                                 std::optional<symbol> counter)
{
  std::vector<instance> instances;
  loop_traits ignored;
  flatten (runs, m_known, ignored, instances);
  const symbol lane = m_lanes->strips->lane;
  const double lanes = m_lanes->vectors * m_lanes->strips->width;
  const loop_body body = body_of (m_model, instances, counter);
  lane_work all = work_in_lanes (m_target, *m_lanes->strips, m_lanes->vectors,
                                 body, counter);
  if (!body.guards.empty ())
    add_guards (all.each, m_target, m_model, *m_lanes->strips, m_lanes->vectors,
                runs);
  all.each.other += counter ? 2 + ignored.tests : 0;
  const stream_range streams = touch (instances);
  const bool is_inner = counter && counter != lane;
  if (is_inner)
    sweep (streams, *counter);
  return [=, target = &m_target] (evaluation &state) {
    const double trips = is_inner ? state.trips[*counter] : 1;
    state.touched.touch (streams);
    state.touched.spread (streams, lane, 1, lanes);
    if (is_inner)
      state.touched.spread (streams, *counter, 1, trips);
    const double busy = trips * all.each.cycles (*target)
                        + (is_inner ? all.once.cycles (*target) : 0);
    return estimate{ is_inner
                         ? with_chain (*target, busy,
                                       all.once.instructions ()
                                           + trips * all.each.instructions (),
                                       trips * all.chain)
                         : std::max (busy, all.chain),
                     state.touched.fetch_once (streams) };
  };
}

/* Neighbouring assignments share their values, so they are priced together.  */
std::vector<term>
term_builder::terms_in_lanes (const code &steps)
{
  auto is_run = [] (const step &one) {
    return std::holds_alternative<run_step> (one.action);
  };
  std::vector<term> all;
  for (auto next = steps.begin (); next != steps.end ();)
    if (const auto end = std::find_if_not (next, steps.end (), is_run);
        end != next)
      all.push_back (
          straight_in_lanes ({ std::exchange (next, end), end }, {}));
    else
      all.push_back (std::visit (*this, next++->action));
  return all;
}

/* One strip of VECTORS vectors.  */
term
term_builder::one_strip (const lanes_step &strips, unsigned vectors)
{
  m_lanes = { &strips, vectors };
  const term body = has_loop (strips.body)
                        ? sequence (strips.body)
                        : straight_in_lanes (strips.body, strips.lane);
  m_lanes.reset ();
  std::vector<copy_price> copies;
  for (const lane_home &home : strips.homes)
    if (home.where == lane_home::place::buffer)
      {
        copies.emplace_back (m_model, strips, home, false);
        if (!home.is_private)
          copies.emplace_back (m_model, strips, home, true);
      }
  return [=, rate = m_target.issue_rate] (evaluation &state) {
    estimate all = body (state);
    for (const copy_price &copy : copies)
      all.cycles += vectors * copy.instructions (state) / rate;
    all.cycles += (vectors > 1 ? 8.0 + 3 * vectors : 2) / rate;
    return all;
  };
}

/* Only the first part that runs is charged for the misses of all.  */
term
term_builder::operator() (const lanes_step &strips)
{
  const symbol lane = strips.lane;
  loop_step alone;
  alone.counter = lane;
  alone.low = strips.low;
  alone.high = strips.high;
  alone.kind = loop_kind::brief;
  alone.body = strips.rest;
  const unsigned begin = m_streams.size ();
  const term rest = (*this) (alone);
  const stream_range rest_streams = since (begin);

  std::vector<std::pair<term, stream_range>> parts;
  (m_known[lane] = linear_form (strips.low, m_known)).terms[lane] = 1;
  for (const strip_shape &shape : strips.shapes)
    {
      const unsigned first = m_streams.size ();
      const term strip = one_strip (strips, shape.vectors);
      parts.emplace_back (strip, since (first));
      sweep (since (first), lane);
    }
  m_known.erase (lane);

  return [=, low = strips.low, high = strips.high, shapes = strips.shapes,
          width = strips.width,
          entry = 16.0 / m_target.issue_rate] (evaluation &state) {
    const std::int64_t extent = state.of (high) - state.of (low) + 1;
    std::int64_t left = extent;
    estimate all{ entry };
    for (unsigned at = 0; at < shapes.size (); at++)
      {
        const auto &[strip, own] = parts[at];
        const bool is_first = left == extent;
        const double count = state.of (shapes[at].fits)
                                 ? take_strips (shapes[at], width, extent, left)
                                 : 0;
        estimate some;
        state.values[lane] = state.of (low);
        if (count > 0)
          some.add (strip (state), count);
        all.cycles += some.cycles;
        if (count > 0 && is_first)
          all.fetched = state.touched.sweep (
              own, lane, shapes[at].vectors * width, count, some.fetched);
        else
          state.touched.skip (own);
      }
    if (left == extent)
      all.add (rest (state));
    else
      {
        all.cycles += left ? rest (state).cycles * left / extent : 0;
        state.touched.skip (rest_streams);
      }
    return all;
  };
}

} // namespace peepx::loops
