#include "loops/schedule/cost/body.h"

#include <cmath>
#include <tuple>

namespace peepx::loops
{
namespace
{

/* A value that is stored longer ago than this holds nothing up.  */
constexpr unsigned longest_distance = 8;

/* How many iterations of COUNTER after STORED a read of LOADED meets it.  */
std::optional<unsigned>
distance_between (const address &stored, const address &loaded, symbol counter)
{
  if (!stored.keeps_pace_with (loaded))
    return std::nullopt;
  for (unsigned distance = 1; distance <= longest_distance; distance++)
    if (std::equal (stored.parts.begin (), stored.parts.end (),
                    loaded.parts.begin (),
                    [&] (const linear &then, const linear &now) {
                      return then.constant - then.slope (counter) * distance
                             == now.constant;
                    }))
      return distance;
  return std::nullopt;
}

class body_builder
{
public:
  body_builder (const scop &model, std::optional<symbol> counter,
                bool hoists_calls)
      : m_model (model), m_counter (counter), m_hoists_calls (hoists_calls)
  {
  }

  void add (const instance &one);
  loop_body finish ();

private:
  unsigned load (const node &read, const address &place);
  unsigned compute (node one, const instance &owner);
  unsigned append (node one, loop_body::value value);

  const scop &m_model;
  std::optional<symbol> m_counter;
  bool m_hoists_calls;
  loop_body m_body;
  /* The nodes that are not reads, by what they compute.  */
  std::map<std::tuple<node_kind, std::optional<opcode>, unsigned, unsigned,
                      std::vector<unsigned>>,
           unsigned>
      m_known;
};

unsigned
body_builder::append (node one, loop_body::value value)
{
  m_body.nodes.push_back (std::move (one));
  m_body.values.push_back (std::move (value));
  return m_body.nodes.size () - 1;
}

unsigned
body_builder::load (const node &read, const address &place)
{
  for (const loop_body::store &earlier : m_body.stores)
    if (earlier.place == place && !earlier.is_guarded)
      return earlier.value;
  for (unsigned n = 0; n < m_body.values.size (); n++)
    if (m_body.values[n].place == place)
      return n;
  return append (read, { place, !m_counter || place.moves_with (*m_counter) });
}

unsigned
body_builder::compute (node one, const instance &owner)
{
  if (one.kind == node_kind::iterator)
    return append (
        one, { {},
               !m_counter
                   || linear_form (owner.what->counters[one.index], owner.known)
                              .slope (*m_counter)
                          != 0 });
  const auto [entry, is_new]
      = m_known.emplace (std::tuple (one.kind, one.code, one.index,
                                     one.type->number, one.operands),
                         m_body.nodes.size ());
  return is_new ? append (one, { {}, one.sets_errno && !m_hoists_calls })
                : entry->second;
}

void
body_builder::add (const instance &one)
{
  const assignment &what = *one.what;
  std::vector<unsigned> merged;
  const std::size_t first_new = m_body.nodes.size ();
  for (node next : what.nodes)
    {
      for (unsigned &operand : next.operands)
        operand = merged[operand];
      merged.push_back (
          next.kind == node_kind::read ? load (
              next, address_of (m_model, what.reads[next.index], one.known))
                                       : compute (next, one));
    }
  loop_body::store made{ address_of (m_model, what.write, one.known),
                         merged[what.value], what.guard.has_value () };
  if (what.guard)
    {
      m_body.guards.push_back (merged[*what.guard]);
      for (std::size_t n = *what.guard + 1; n < merged.size (); n++)
        m_body.values[merged[n]].is_guarded |= merged[n] >= first_new;
    }
  for (loop_body::store &earlier : m_body.stores)
    if (earlier.place == made.place
        && (!made.is_guarded || !earlier.is_guarded))
      {
        earlier.value = made.value;
        return;
      }
  m_body.stores.push_back (std::move (made));
}

/* Only now is it known which cells the loop itself changes.  */
loop_body
body_builder::finish ()
{
  for (unsigned n = 0; n < m_body.nodes.size (); n++)
    {
      loop_body::value &own = m_body.values[n];
      for (unsigned s = 0; m_counter && own.place && s < m_body.stores.size ();
           s++)
        if (const auto distance
            = distance_between (m_body.stores[s].place, *own.place, *m_counter))
          {
            own.carried_from = s;
            own.distance = *distance;
            own.moves = true;
          }
      for (unsigned operand : m_body.nodes[n].operands)
        own.moves |= m_body.values[operand].moves;
    }
  /* GCC takes a test that stays the same out of the loop.  */
  std::vector<unsigned> &guards = m_body.guards;
  guards.erase (
      std::remove_if (guards.begin (), guards.end (),
                      [&] (unsigned n) { return !m_body.values[n].moves; }),
      guards.end ());
  std::sort (guards.begin (), guards.end ());
  guards.erase (std::unique (guards.begin (), guards.end ()), guards.end ());
  if (guards.empty ())
    {
      for (loop_body::value &own : m_body.values)
        own.is_guarded = false;
      for (loop_body::store &made : m_body.stores)
        made.is_guarded = false;
    }
  return std::move (m_body);
}

} // namespace

instance
instance_of (const run_step &run, const substitution &known)
{
  instance result{ run.what.get (), known };
  for (symbol d = 0; d < run.coordinates.size (); d++)
    result.known[d] = linear_form (run.coordinates[d], known);
  return result;
}

loop_body
body_of (const scop &model, const std::vector<instance> &instances,
         std::optional<symbol> counter, bool hoists_calls)
{
  body_builder builder (model, counter, hoists_calls);
  for (const instance &one : instances)
    builder.add (one);
  return builder.finish ();
}

/* Runs some iterations on a machine that never lacks a unit.  Once the delay
   between rows has built up, each takes as long as the slowest cycle.  */
double
chain_latency (const loop_body &body, const std::vector<double> &latencies)
{
  constexpr unsigned warm = 2 * longest_distance, total = 2 * warm;
  if (std::none_of (
          body.values.begin (), body.values.end (),
          [] (const loop_body::value &own) { return own.carried_from; }))
    return 0;
  std::vector<std::vector<double>> stored (total);
  std::vector<double> ready (body.nodes.size ()), latest (total);
  for (unsigned turn = 0; turn < total; turn++)
    {
      for (unsigned n = 0; n < ready.size (); n++)
        {
          const loop_body::value &own = body.values[n];
          ready[n] = own.carried_from && own.distance <= turn
                         ? stored[turn - own.distance][*own.carried_from]
                         : 0;
          for (unsigned operand : body.nodes[n].operands)
            ready[n] = std::max (ready[n], ready[operand]);
          ready[n] += latencies[n];
        }
      /* The processor guesses a guard, and does not wait for it.  */
      for (const loop_body::store &made : body.stores)
        {
          stored[turn].push_back (ready[made.value]);
          latest[turn] = std::max (latest[turn], ready[made.value]);
        }
    }
  return (latest[total - 1] - latest[warm - 1]) / (total - warm);
}

} // namespace peepx::loops
