#include "loops/schedule/cost/terms.h"

#include "loops/schedule/cost/interchange.h"
#include "loops/schedule/lanes/cells.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* GCC unrolls a loop of a constant length up to this.  */
constexpr double most_unrolled_trips = 16;

/* What is left of a nest's time once two rows share their loads and stores.  */
constexpr double jammed_share = 0.6;

/* A team is taken to have two threads, as it has at least.  */
constexpr double team_size = 2, team_start_cycles = 8000;

/* How many instructions compute E.  */
double
operations_in (const index_expr &e)
{
  double count = !e.operands.empty ();
  for (const index_expr &operand : e.operands)
    count += operations_in (operand);
  return count;
}

/* Adds to TOTAL what RUN gives for the iterations 0 to TRIPS - 1.  The two
   points of Gauss's rule are exact for work that grows as a cube.  They differ
   a little from loop to loop, or half of them would lie on a diagonal.  Up to
   MOST_RUN iterations are all run.  */
template <typename Run>
void
add_iterations (estimate &total, double trips, bool is_shaping, symbol counter,
                Run run, double most_run = 4)
{
  if (!is_shaping || trips < 2)
    return total.add (run (std::floor (trips / 2)), trips);
  /* The footprint is that of the iteration that is run last.  */
  if (trips <= most_run)
    {
      for (int turn = 0; turn < trips; turn++)
        total.add (run ((turn + int (trips) / 2 + 1) % int (trips)));
      return;
    }
  const double edge = 0.205 + 0.004 * (counter % 5);
  for (const double share : { edge, 1 - edge })
    total.add (run (std::floor (trips * share)), trips / 2);
}

/* LOW, plus how far the loop over COUNTER has come.  */
linear
counted_from (const index_expr &low, symbol counter, double stride,
              const substitution &known)
{
  linear result = linear_form (low, known);
  result.terms[counter] = stride;
  return result;
}

/* The number of iterations of LOOP, if that is always the same.  */
std::optional<double>
constant_trips (const loop_step &loop)
{
  std::function<bool (const index_expr &)> is_plain = [&] (
                                                          const index_expr &e) {
    return e.code != index_expr::op::min && e.code != index_expr::op::max
           && std::all_of (e.operands.begin (), e.operands.end (), is_plain);
  };
  const linear reach = linear_form (loop.high - loop.low, {});
  if (!is_plain (loop.low) || !is_plain (loop.high) || !reach.terms.empty ())
    return std::nullopt;
  return std::floor (reach.constant / loop.stride) + 1;
}

} // namespace

void
estimate::add (const estimate &more, double count)
{
  cycles += more.cycles * count;
  for (unsigned level = 0; level < fetched.size (); level++)
    fetched[level] += more.fetched[level] * count;
}

term
term_builder::instructions (double count) const
{
  return [cycles = count / m_target.issue_rate] (evaluation &) {
    return estimate{ cycles };
  };
}

stream_range
term_builder::touch (const std::vector<instance> &instances)
{
  const unsigned begin = m_streams.size ();
  auto add = [&] (const instance &one, const cell &place, bool is_stored) {
    const address at = address_of (m_model, place, one.known);
    if (!at.is_in_memory)
      return;
    std::vector<double> constants;
    for (const linear &part : at.parts)
      constants.push_back (part.constant);
    auto own = std::find_if (
        m_streams.begin () + begin, m_streams.end (),
        [&] (const stream &other) { return other.first.keeps_pace_with (at); });
    if (own == m_streams.end ())
      own = m_streams.insert (own, { at, constants, constants, false, {} });
    own->is_stored |= is_stored;
    for (unsigned d = 0; d < constants.size (); d++)
      {
        own->least[d] = std::min (own->least[d], constants[d]);
        own->greatest[d] = std::max (own->greatest[d], constants[d]);
      }
  };
  for (const instance &one : instances)
    {
      add (one, one.what->write, true);
      for (const cell &read : one.what->reads)
        add (one, read, false);
    }
  return since (begin);
}

void
term_builder::sweep (stream_range which, symbol counter)
{
  for (unsigned s = which.begin; s < which.end; s++)
    if (stream &one = m_streams[s];
        !one.jumps && one.first.moves_with (counter))
      one.jumps
          = one.first.changes_row (counter)
            || std::abs (one.first.offset ().slope (counter)) > line_bytes;
}

void
term_builder::depend_on (const index_expr &e)
{
  if (e.code == index_expr::op::variable)
    m_shaping.insert (e.value);
  for (const index_expr &operand : e.operands)
    depend_on (operand);
}

/* A loop over all of a strip is as long in one full strip as in the next.  */
void
term_builder::depend_on_bounds (const index_expr &low, const index_expr &high,
                                bool is_shaping)
{
  const bool is_whole_strip = low.code == index_expr::op::variable
                              && high.code == index_expr::op::variable
                              && high.value == low.value + 1;
  if (is_shaping || !is_whole_strip)
    {
      depend_on (low);
      depend_on (high);
    }
}

term
term_builder::sequence (const code &steps)
{
  std::vector<term> all;
  if (m_lanes)
    all = terms_in_lanes (steps);
  else
    for (const step &one : steps)
      all.push_back (std::visit (*this, one.action));
  if (all.size () == 1)
    return all.front ();
  return [all = std::move (all)] (evaluation &state) {
    estimate total;
    for (const term &one : all)
      total.add (one (state));
    return total;
  };
}

term
term_builder::operator() (const run_step &run)
{
  const std::vector<instance> one = { instance_of (run, m_known) };
  return [cycles = straight_cycles (m_target, body_of (m_model, one, {})),
          streams = touch (one)] (evaluation &state) {
    state.touched.touch (streams);
    return estimate{ cycles, state.touched.fetch_once (streams) };
  };
}

term
term_builder::operator() (const branch_step &branch)
{
  depend_on (branch.condition);
  const unsigned begin = m_streams.size ();
  const term then = sequence (branch.then);
  const term otherwise = sequence (branch.otherwise);
  const double test
      = (1 + operations_in (branch.condition) / 2) / m_target.issue_rate;
  return [=, condition = branch.condition,
          streams = since (begin)] (evaluation &state) {
    state.touched.skip (streams);
    estimate total = state.of (condition) ? then (state) : otherwise (state);
    total.cycles += test;
    return total;
  };
}

/* Adds the instances of STEPS to FOUND, if GCC will leave no loop among them.
   Of a branch it takes the arm that runs as a rule.  */
bool
term_builder::flatten (const code &steps, substitution known,
                       loop_traits &traits, std::vector<instance> &found) const
{
  for (const step &one : steps)
    if (const auto *run = std::get_if<run_step> (&one.action))
      found.push_back (instance_of (*run, known));
    else if (const auto *branch = std::get_if<branch_step> (&one.action))
      {
        const bool tests_counter = branch->condition.mentions (traits.counter);
        const bool is_rare = branch->condition.code == index_expr::op::equal;
        traits.tests += tests_counter;
        std::vector<instance> rare;
        if (!flatten (branch->then, known, traits, is_rare ? rare : found)
            || !flatten (branch->otherwise, known, traits,
                         is_rare ? found : rare))
          return false;
      }
    else if (const auto *loop = std::get_if<loop_step> (&one.action))
      {
        const auto trips = constant_trips (*loop);
        if (!trips || *trips > most_unrolled_trips
            || loop->kind == loop_kind::brief)
          return false;
        const std::size_t first = found.size ();
        linear &counter = known[loop->counter] = linear_form (loop->low, known);
        for (int turn = 0; turn < *trips;
             turn++, counter.constant += loop->stride)
          if (!flatten (loop->body, known, traits, found))
            return false;
        double size = 0;
        for (std::size_t at = first; at < found.size (); at++)
          for (const node &each : found[at].what->nodes)
            size += each.code != opcode::nop && each.code != opcode::convert;
        /* GCC also counts the arithmetic of addresses.  */
        if (size > 0.6 * m_target.unrolled_insns)
          return false;
        /* Only the accesses can tell now whether the iterations are free.  */
        if (m_author == author::source)
          traits.kind = loop_kind::independent;
      }
    else
      return false;
  return true;
}

std::optional<term>
term_builder::innermost (const loop_step &loop)
{
  if (m_lanes)
    return has_loop (loop.body)
               ? std::nullopt
               : std::optional (straight_in_lanes (loop.body, loop.counter));
  loop_traits traits{ m_author, loop.counter, loop.kind, 0,
                      m_model.rules.may_reassociate };
  std::vector<instance> instances;
  if (!flatten (loop.body, m_known, traits, instances))
    return std::nullopt;
  for (const instance &one : instances)
    if (const std::vector<unsigned> &loops
        = m_model.statements[one.what->origin].loops;
        m_author == author::source && !loops.empty ())
      {
        const source_loop &written = m_model.loops[loops.back ()];
        traits.may_reassociate |= written.is_declared_independent;
        traits.tests = std::max<unsigned> (traits.tests, written.tests_counter);
      }
  const bool hoists_calls = m_author == author::scheduler
                            && loop.kind == loop_kind::independent
                            && loop.body.size () == 1;
  const inner_loop compiled (
      m_target, m_model,
      body_of (m_model, instances, loop.counter, hoists_calls), traits);
  const stream_range streams = touch (instances);
  sweep (streams, loop.counter);
  return [=, counter = loop.counter] (evaluation &state) {
    const double trips = state.trips[counter];
    state.touched.touch (streams);
    state.touched.spread (streams, counter, 1, trips);
    return estimate{ compiled.cycles (trips),
                     state.touched.fetch_once (streams) };
  };
}

/* UNROLLED is all of LOOP with the short loops inside it unrolled.  GCC may
   instead vectorize those, before or after it unrolls them.  */
term
term_builder::or_still_rolled (const loop_step &loop, term unrolled)
{
  const unsigned begin = m_streams.size ();
  const term rolled = sequence (loop.body);
  return [=, counter = loop.counter, low = loop.low,
          copies = since (begin)] (evaluation &state) {
    state.values[counter] = state.of (low);
    const double other = rolled (state).cycles * state.trips[counter];
    state.touched.skip (copies);
    estimate all = unrolled (state);
    all.cycles = std::min (all.cycles, other);
    return all;
  };
}

term
term_builder::shared_out (const std::optional<index_expr> &uses_threads,
                          term alone)
{
  if (!uses_threads)
    return alone;
  return [=, condition = *uses_threads] (evaluation &state) {
    if (!state.of (condition))
      return alone (state);
    estimate all{ team_start_cycles };
    all.add (alone (state), 1 / team_size);
    return all;
  };
}

/* GCC may well decline an interchange that would have made the source slower.
 */
term
term_builder::operator() (const loop_step &loop)
{
  const std::optional<code> other = m_author == author::source
                                        ? interchanged (m_model, loop)
                                        : std::nullopt;
  if (!other)
    return as_written (loop);
  const unsigned begin = m_streams.size ();
  const term written = as_written (loop);
  const stream_range copies = since (begin);
  return [=, turned = sequence (*other)] (evaluation &state) {
    const double cycles = written (state).cycles;
    state.touched.skip (copies);
    estimate all = turned (state);
    all.cycles = std::min (all.cycles, cycles);
    return all;
  };
}

term
term_builder::as_written (const loop_step &loop)
{
  const symbol counter = loop.counter;
  const std::int64_t stride = loop.stride;
  const unsigned begin = m_streams.size ();
  m_known[counter] = counted_from (loop.low, counter, stride, m_known);
  std::optional<term> whole = innermost (loop);
  if (whole && m_author == author::source
      && std::any_of (loop.body.begin (), loop.body.end (),
                      [] (const step &one) {
                        return std::holds_alternative<loop_step> (one.action);
                      }))
    whole = or_still_rolled (loop, *whole);
  const term body = whole ? *whole : sequence (loop.body);
  m_known.erase (counter);
  const stream_range streams = since (begin);
  sweep (streams, counter);
  const bool is_innermost = whole.has_value ();
  const double share = m_author == author::source && is_jammed (m_model, loop)
                           ? jammed_share
                           : 1;
  const bool is_shaping = m_shaping.count (counter);
  depend_on_bounds (loop.low, loop.high, is_shaping);
  const double slot = 1.0 / m_target.issue_rate;
  const double entry
      = slot * (2 + (operations_in (loop.low) + operations_in (loop.high)) / 2);

  auto run = [=, low = loop.low, high = loop.high] (evaluation &state) {
    const std::int64_t first = state.of (low), last = state.of (high);
    estimate all{ entry };
    if (first > last)
      {
        state.touched.skip (streams);
        return all;
      }
    const std::int64_t count = (last - first) / stride + 1;
    const double trips = state.trips[counter] = count;
    if (is_innermost)
      {
        all.add (body (state));
        return all;
      }
    all.cycles += 3 * slot * trips;
    add_iterations (all, trips, is_shaping, counter, [&] (double at) {
      state.values[counter] = first + std::int64_t (at) * stride;
      return body (state);
    });
    all.cycles *= share;
    all.fetched = state.touched.sweep (streams, counter, 1, trips, all.fetched);
    return all;
  };
  return shared_out (loop.uses_threads, run);
}

term
term_builder::operator() (const strips_step &strips)
{
  const span strip = strips.strip;
  const unsigned begin = m_streams.size ();
  m_known[strip.last] = m_known[strip.first]
      = counted_from (strips.low, strip.first, 1, m_known);
  const term body = sequence (strips.body);
  const stream_range streams = since (begin);
  sweep (streams, strip.first);
  const bool is_shaping
      = m_shaping.count (strip.first) || m_shaping.count (strip.last);
  depend_on_bounds (strips.low, strips.high, is_shaping);
  const double slot = 1.0 / m_target.issue_rate;
  /* Strips that are evened out take some divisions.  */
  const double entry
      = slot * (4 + operations_in (strips.low) + operations_in (strips.high))
        + (strips.grain ? 20 : 0);

  /* Of a row of tiles, the one on a diagonal costs far more than the others. */
  const double most_run
      = !strips.body.empty ()
                && std::holds_alternative<register_tile_step> (
                    strips.body.back ().action)
            ? 12
            : 4;

  auto run = [=, low = strips.low, high = strips.high, most = strips.size,
              grain = strips.grain] (evaluation &state) {
    const std::int64_t first = state.of (low), last = state.of (high);
    estimate all{ entry };
    if (first > last)
      {
        state.touched.skip (streams);
        return all;
      }
    const std::int64_t extent = last - first + 1;
    std::int64_t size = most;
    auto strips_of
        = [&] (std::int64_t one) { return (extent + one - 1) / one; };
    if (grain)
      size = next_multiple (strips_of (strips_of (size)), grain);
    const double trips = state.trips[strip.first] = strips_of (size);
    auto one_strip = [&] (double at) {
      state.values[strip.first] = first + std::int64_t (at) * size;
      state.values[strip.last]
          = std::min (state.values[strip.first] + size - 1, last);
      return body (state);
    };
    /* Among many strips, a partial one matters little.  */
    const bool has_partial = extent % size != 0 && trips < 24;
    if (has_partial)
      all.add (one_strip (trips - 1));
    if (trips > has_partial)
      add_iterations (all, trips - has_partial, is_shaping, strip.first,
                      one_strip, most_run);
    all.cycles += 6 * slot * trips;
    all.fetched = state.touched.sweep (streams, strip.first, size,
                                       std::max (double (extent) / size, 1.0),
                                       all.fetched);
    return all;
  };
  return shared_out (strips.uses_threads, run);
}

} // namespace peepx::loops
