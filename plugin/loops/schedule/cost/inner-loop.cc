#include "loops/schedule/cost/inner-loop.h"

#include "loops/schedule/cost/vectorizer.h"
#include "loops/schedule/cost/work.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* From a store to a load of the same cell.  */
constexpr double forwarding_cycles = 5;
/* To leave a loop that is too long for the branch predictor to count.  */
constexpr double misprediction_cycles = 12, longest_predicted = 64;

/* Adds operation N of BODY to TOTAL, and returns its latency.  */
double
add_operation (work &total, const machine &target, const loop_body &body,
               unsigned n)
{
  const node &one = body.nodes[n];
  const timing cost = target.scalar_timing (one, body.nodes);
  if (!is_fused_product (target, body.nodes, n))
    total.add (cost, one.type->is_floating ());
  return cost.latency;
}

/* In a recurrence, the next run of a short loop waits for this one, through
   memory.  Returns for how long, or 0 if BODY is no recurrence.  */
double
recurrence_cycles (const loop_body &body, const std::vector<double> &latencies)
{
  std::vector<double> ready (body.nodes.size ());
  double longest = 0;
  for (unsigned n = 0; n < ready.size (); n++)
    {
      for (const loop_body::store &made : body.stores)
        if (const auto &place = body.values[n].place;
            place && place->keeps_pace_with (made.place)
            && !(*place == made.place))
          ready[n] = forwarding_cycles;
      for (unsigned operand : body.nodes[n].operands)
        if (ready[operand] > 0)
          ready[n] = std::max (ready[n], ready[operand] + latencies[n]);
      longest = std::max (longest, ready[n]);
    }
  return longest;
}

inner_loop::mode
scalar_mode (const machine &target, const loop_body &body,
             const loop_traits &traits)
{
  /* The source has such a cell in a variable, as a rule.  */
  auto is_in_register = [&] (const address &place) {
    return !place.is_in_memory
           || (!place.moves_with (traits.counter)
               && (traits.by == author::source
                   || !may_meet_another (body, place)));
  };
  work each, once;
  std::vector<double> latencies (body.nodes.size ());
  for (unsigned n = 0; n < body.nodes.size (); n++)
    {
      const loop_body::value &own = body.values[n];
      if (!body.nodes[n].operands.empty ())
        latencies[n] = add_operation (own.moves ? each : once, target, body, n);
      else if (body.nodes[n].kind == node_kind::iterator)
        (own.moves ? each : once).other++;
      else if (own.place && (!own.moves || is_in_register (*own.place)))
        once.loads += own.place->is_in_memory;
      else if (own.place)
        {
          each.loads++;
          /* Each row has an address of its own to find and to step.  */
          each.other += own.place->changes_row (traits.counter) ? 0.5 : 0;
          once.other++;
          if (own.carried_from
              && (traits.by == author::scheduler
                  || !own.place->moves_with (traits.counter)))
            latencies[n] = forwarding_cycles;
        }
    }
  for (const loop_body::store &made : body.stores)
    if (made.place.is_in_memory)
      {
        (is_in_register (made.place) ? once : each).stores++;
        once.other++;
      }
  /* The length of such a loop differs each time, and is often mispredicted.  */
  once.other += traits.kind == loop_kind::brief ? 8 : 0;
  each.other += 2 + 2 * (traits.tests + body.guards.size ());
  return { 1,
           std::max (each.cycles (target), 1.0),
           each.instructions (),
           chain_latency (body, latencies),
           once.cycles (target) * target.issue_rate + 3,
           traits.kind == loop_kind::brief
               ? recurrence_cycles (body, latencies) + misprediction_cycles / 2
               : 0 };
}

} // namespace

inner_loop::inner_loop (const machine &target, const scop &model,
                        const loop_body &body, const loop_traits &traits)
    : m_target (&target), m_scalar (scalar_mode (target, body, traits)),
      m_vector (vector_mode (target, model, body, traits))
{
  auto pace = [] (const mode &one) {
    return std::max (one.throughput, one.chain) / one.lanes;
  };
  /* GCC's own cost model may well pass up a small gain.  */
  if (m_vector
      && pace (*m_vector) * (traits.by == author::source ? 1 : 1.3)
             >= pace (m_scalar))
    m_vector.reset ();
}

/* What whole vectors leave over goes to a vector of half the size, and then to
   scalar iterations.  */
double
inner_loop::cycles (double trips) const
{
  double instructions = m_scalar.once, chain = 0, steps = 0;
  double throughput = instructions / m_target->issue_rate;
  auto run = [&] (const mode &one, double count, double once) {
    steps += count;
    instructions += one.instructions * count + once;
    throughput += one.throughput * count + once / m_target->issue_rate;
    chain += one.chain * count;
  };
  if (m_vector)
    {
      const double lanes = m_vector->lanes;
      const double whole = std::floor (trips / lanes);
      trips -= whole * lanes;
      const bool has_half = lanes > 2 && trips >= lanes / 2;
      trips -= has_half ? lanes / 2 : 0;
      run (*m_vector, whole + has_half,
           2 + m_vector->once * ((whole > 0) + 0.6 * has_half));
    }
  run (m_scalar, trips, 0);
  if (steps > longest_predicted && m_target->waiting_instructions)
    throughput += misprediction_cycles;
  return std::max (with_chain (*m_target, throughput, instructions, chain),
                   m_scalar.least);
}

double
straight_cycles (const machine &target, const loop_body &body)
{
  work all;
  for (unsigned n = 0; n < body.nodes.size (); n++)
    if (const loop_body::value &own = body.values[n]; own.place)
      all.loads += own.place->is_in_memory;
    else if (own.moves && !body.nodes[n].operands.empty ())
      add_operation (all, target, body, n);
  for (const loop_body::store &made : body.stores)
    all.stores += made.place.is_in_memory;
  all.other += all.loads / 2 + all.stores + 2 * body.guards.size ();
  return all.cycles (target);
}

} // namespace peepx::loops
