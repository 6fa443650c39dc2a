#include "loops/schedule/cost/lane-work.h"

#include "loops/schedule/lanes/forms.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

using home = lane_home::place;

/* From the store of a vector to its load.  */
constexpr double reload_cycles = 7;

class counter_of_work
{
public:
  counter_of_work (const machine &target, const lanes_step &strips,
                   unsigned vectors, const loop_body &body,
                   std::optional<symbol> counter)
      : m_target (target), m_strips (strips), m_body (body),
        m_counter (counter), m_vectors (vectors),
        m_lanes (vectors * strips.width)
  {
  }

  lane_work count ();

private:
  work &total_for (bool moves) { return moves ? m_total.each : m_total.once; }
  bool moves (const address &place) const;
  lane_form form_of (const address &place) const;
  void access (const address &place, bool is_store);
  void convert (unsigned n, lane_form wanted);
  double operate (unsigned n);
  void store (const loop_body::store &made);

  const machine &m_target;
  const lanes_step &m_strips;
  const loop_body &m_body;
  const std::optional<symbol> m_counter;
  const double m_vectors, m_lanes;
  /* By node.  */
  std::vector<lane_form> m_forms;
  std::vector<bool> m_is_converted;
  lane_work m_total;
};

bool
counter_of_work::moves (const address &place) const
{
  return !m_counter || place.moves_with (*m_counter);
}

/* Cells that have to be gathered count as scalars.  */
lane_form
counter_of_work::form_of (const address &place) const
{
  const home where = m_strips.homes[place.array].where;
  const lane_form side_by_side
      = m_strips.width > 1 ? lane_form::vectors : lane_form::scalars;
  if (where != home::unmoved)
    return where == home::shared ? lane_form::in_turn : side_by_side;
  if (!place.moves_with (m_strips.lane))
    return lane_form::uniform;
  return !place.changes_row (m_strips.lane)
                 && std::abs (place.offset ().slope (m_strips.lane))
                        == place.element_bytes
             ? side_by_side
             : lane_form::scalars;
}

void
counter_of_work::access (const address &place, bool is_store)
{
  const home where = m_strips.homes[place.array].where;
  if (!place.is_in_memory
      || (where == home::variables && moves (place)
          && m_strips.homes[place.array].jammed_cells == 0))
    return;
  const lane_form form = form_of (place);
  const double count = form == lane_form::vectors   ? m_vectors
                       : form == lane_form::scalars ? m_lanes
                                                    : 1;
  work &total = total_for (moves (place));
  (is_store ? total.stores : total.loads) += count;
  /* The addresses of so many rows do not stay in registers.  */
  total.other += form == lane_form::scalars && m_lanes > 4 ? count / 2 : 0.5;
}

/* Node N is wanted in vectors or in scalars.  */
void
counter_of_work::convert (unsigned n, lane_form wanted)
{
  const bool in_vectors = wanted == lane_form::vectors;
  if (m_is_converted[n] || in_vectors == (m_forms[n] == lane_form::vectors))
    return;
  m_is_converted[n] = true;
  const node &one = m_body.nodes[n];
  work &total = total_for (m_body.values[n].moves || !m_counter);
  /* A load of 4 bytes or more fills all lanes at no cost.  */
  if (m_forms[n] != lane_form::uniform)
    total.arithmetic += m_lanes - m_vectors;
  else if (one.kind != node_kind::read || one.type->bytes < 4)
    total.arithmetic += one.kind != node_kind::constant;
}

/* Returns the latency of operation N.  */
double
counter_of_work::operate (unsigned n)
{
  node one = m_body.nodes[n];
  lane_form form = lane_form::uniform;
  for (unsigned operand : one.operands)
    form = std::max (form, m_forms[operand]);
  if (form == lane_form::vectors || form == lane_form::scalars)
    form = runs_in_vectors (m_target, m_strips, one, m_body.nodes)
               ? lane_form::vectors
               : lane_form::scalars;
  m_forms.push_back (form);
  for (unsigned operand : one.operands)
    convert (operand, form);
  const loop_body::value &own = m_body.values[n];
  work &total = total_for (own.moves || !m_counter);
  if (form == lane_form::vectors && std::exchange (one.sets_errno, false))
    total.other += m_vectors + 6;
  timing cost = m_target.scalar_timing (one, m_body.nodes);
  if (const unsigned bytes = m_strips.widest->bytes; form == lane_form::vectors)
    cost = m_target
               .vector_timing (one, m_body.nodes, bytes * m_strips.width, bytes)
               .value_or (cost);
  const double count = form == lane_form::uniform   ? 1
                       : form == lane_form::vectors ? m_vectors
                                                    : m_lanes;
  if (own.is_guarded && form == lane_form::vectors)
    total.arithmetic += count * one.operands.size ();
  if (is_fused_product (m_target, m_body.nodes, n))
    return 0;
  total.add (cost, form == lane_form::vectors || one.type->is_floating (),
             count);
  return cost.latency * (form == lane_form::in_turn ? m_lanes : 1);
}

void
counter_of_work::store (const loop_body::store &made)
{
  const lane_form form = form_of (made.place);
  if (made.place.is_in_memory && moves (made.place))
    convert (made.value, form);
  access (made.place, true);
}

lane_work
counter_of_work::count ()
{
  std::vector<double> latencies;
  m_is_converted.resize (m_body.nodes.size ());
  for (unsigned n = 0; n < m_body.nodes.size (); n++)
    if (const auto &place = m_body.values[n].place)
      {
        m_forms.push_back (form_of (*place));
        access (*place, false);
        latencies.push_back (m_body.values[n].carried_from
                                     && place->is_in_memory && moves (*place)
                                 ? reload_cycles
                                 : 0);
      }
    else if (m_body.nodes[n].operands.empty ())
      {
        const bool counts = m_body.nodes[n].kind == node_kind::iterator;
        m_forms.push_back (!counts              ? lane_form::uniform
                           : m_strips.width > 1 ? lane_form::vectors
                                                : lane_form::scalars);
        total_for (m_body.values[n].moves).other += 2 * counts * m_vectors;
        latencies.push_back (0);
      }
    else
      latencies.push_back (operate (n));
  for (const loop_body::store &made : m_body.stores)
    store (made);
  m_total.chain = chain_latency (m_body, latencies);
  return m_total;
}

/* What the guard of RUN adds, if it differs from lane to lane.  */
void
add_guard (work &total, const machine &target, const scop &model,
           const lanes_step &strips, unsigned vectors, const run_step &run)
{
  const assignment &what = *run.what;
  const std::vector<lane_form> forms = forms_of (target, strips, run);
  const double lanes = vectors * strips.width;
  if (forms[*what.guard] == lane_form::uniform)
    return;
  if (strips.width == 1 || !can_mask (strips, run, forms))
    {
      /* Each lane has a branch, with scalars in it.  */
      total.other += 5 * lanes;
      for (unsigned n = *what.guard + 1; n < forms.size (); n++)
        if (const node &one = what.nodes[n];
            forms[n] == lane_form::vectors && !one.operands.empty ())
          total.add (target.scalar_timing (one, what.nodes), true, lanes);
        else if (forms[n] == lane_form::vectors)
          total.loads += lanes;
      return;
    }
  /* Some strips have idle lanes, and take a branch for each.  */
  auto access = [&] (const cell &place) {
    const cell here = located (place, run);
    if (home_of (strips, here) == home::unmoved
        && !has_masked_vectors (target, model, strips, here))
      total.other += 6 + lanes;
  };
  total.other += 4 * vectors + 6;
  access (what.write);
  for (unsigned n = *what.guard + 1; n < forms.size (); n++)
    if (what.nodes[n].kind == node_kind::read && forms[n] == lane_form::vectors)
      access (what.reads[what.nodes[n].index]);
}

} // namespace

void
add_guards (work &total, const machine &target, const scop &model,
            const lanes_step &strips, unsigned vectors, const code &runs)
{
  each_run (runs, [&] (const run_step &run) {
    if (run.what->guard)
      add_guard (total, target, model, strips, vectors, run);
  });
}

lane_work
work_in_lanes (const machine &target, const lanes_step &strips,
               unsigned vectors, const loop_body &body,
               std::optional<symbol> counter)
{
  return counter_of_work (target, strips, vectors, body, counter).count ();
}

} // namespace peepx::loops
