#include "loops/schedule/cost/vectorizer.h"

#include "loops/schedule/cost/work.h"

#include <cmath>
#include <set>

namespace peepx::loops
{
namespace
{

/* One access for each row that BODY walks, and whether that is stored to.  */
std::vector<std::pair<address, bool>>
rows_of (const loop_body &body)
{
  std::vector<std::pair<address, bool>> rows;
  auto add = [&] (const address &place, bool is_stored) {
    if (place.is_in_memory
        && std::none_of (rows.begin (), rows.end (), [&] (const auto &row) {
             return row.first.shares_row_with (place);
           }))
      rows.emplace_back (place, is_stored);
  };
  for (const loop_body::store &made : body.stores)
    add (made.place, true);
  for (const loop_body::value &own : body.values)
    if (own.place)
      add (*own.place, false);
  return rows;
}

/* The tests for overlap that GCC would put before a loop of the source.  */
unsigned
alias_checks (const scop &model, const loop_body &body, symbol counter)
{
  const auto &disjoint = model.assumed.disjoint;
  const auto rows = rows_of (body);
  unsigned checks = 0;
  for (auto a = rows.begin (); a != rows.end () && a->second; ++a)
    for (auto b = a + 1; b != rows.end () && a->first.moves_with (counter); ++b)
      {
        const unsigned x = a->first.array, y = b->first.array;
        checks += b->first.moves_with (counter)
                  && (x == y
                      || std::count (disjoint.begin (), disjoint.end (),
                                     std::pair (x, y))
                      || std::count (disjoint.begin (), disjoint.end (),
                                     std::pair (y, x)));
      }
  return checks;
}

/* Whether the carried read START is the running value of a reduction that may
   be taken in any order: it passes through one kind of operation on the way to
   its store, and no other store sees it.  */
bool
is_free_reduction (const loop_body &body, unsigned start,
                   const loop_traits &traits)
{
  const loop_body::value &carried = body.values[start];
  if (carried.place->moves_with (traits.counter)
      || (body.nodes[start].type->is_floating () && !traits.may_reassociate))
    return false;
  std::vector<bool> follows (body.nodes.size ());
  follows[start] = true;
  std::set<opcode> kinds;
  for (unsigned n = start + 1; n < body.nodes.size (); n++)
    {
      const node &one = body.nodes[n];
      follows[n]
          = std::any_of (one.operands.begin (), one.operands.end (),
                         [&] (unsigned o) -> bool { return follows[o]; });
      if (!follows[n] || one.type->kind == type_kind::boolean
          || one.code == opcode::nop || one.code == opcode::convert
          || one.code == opcode::cond)
        continue;
      kinds.insert (one.code == opcode::minus
                        ? opcode::plus
                        : one.code.value_or (opcode::max));
    }
  for (unsigned s = 0; s < body.stores.size (); s++)
    if (s != carried.carried_from && follows[body.stores[s].value]
        && body.stores[s].place.moves_with (traits.counter))
      return false;
  return kinds.size () <= 1;
}

/* Whether the carried read START is a sum of reals in the source that takes one
   term an iteration.  GCC computes the terms in vectors, and adds them in
   order.  */
bool
is_ordered_sum (const loop_body &body, unsigned start,
                const loop_traits &traits)
{
  const loop_body::value &carried = body.values[start];
  if (!carried.carried_from || traits.by != author::source
      || traits.may_reassociate
      || body.nodes[start].type->kind != type_kind::real
      || carried.place->moves_with (traits.counter) || body.stores.size () != 1)
    return false;
  auto takes_it = [start] (const node &one) {
    return std::count (one.operands.begin (), one.operands.end (), start) > 0;
  };
  const node &sum = body.nodes[body.stores.front ().value];
  return (sum.code == opcode::plus || sum.code == opcode::minus)
         && takes_it (sum)
         && std::count_if (body.nodes.begin (), body.nodes.end (), takes_it)
                == 1;
}

/* Whether the order of the iterations, or a branch, keeps BODY scalar.  */
bool
is_blocked (const machine &target, const loop_body &body,
            const loop_traits &traits)
{
  bool has_reduction = false;
  for (unsigned n = 0; n < body.nodes.size (); n++)
    {
      const loop_body::value &own = body.values[n];
      const node &one = body.nodes[n];
      /* Done for all lanes, the operation could raise an exception.  */
      if (own.is_guarded && own.moves && one.operands.size () > 1
          && one.type->is_floating () && !traits.may_reassociate
          && !target.masks_arithmetic)
        return true;
      if (own.carried_from && !is_free_reduction (body, n, traits)
          && !is_ordered_sum (body, n, traits))
        return true;
      has_reduction |= own.carried_from.has_value ();
    }
  if (traits.kind == loop_kind::independent)
    return false;
  /* The scheduler has found a dependence, which is then between such two.  */
  return std::any_of (body.stores.begin (), body.stores.end (),
                      [&] (const loop_body::store &made) {
                        return may_meet_another (body, made.place);
                      })
         && !(has_reduction && traits.by == author::source);
}

/* Counts the instructions of one step of the vector loop.  */
class vector_counter
{
public:
  vector_counter (const machine &target, const loop_body &body,
                  const loop_traits &traits)
      : m_target (target), m_body (body), m_traits (traits),
        m_latencies (body.nodes.size ())
  {
  }

  std::optional<inner_loop::mode> count ();

private:
  void find_lane_sizes ();
  bool choose_lanes ();
  bool add_narrow_sum (unsigned n);
  bool add_ordered_sum (unsigned n);
  bool add_operation (unsigned n);
  void add_access (const address &place, bool is_store);
  /* How many vectors hold one step's values of BYTES each.  */
  double copies (unsigned bytes) const
  {
    return std::max (1.0, double (m_lanes) * bytes / m_vector_bytes);
  }

  const machine &m_target;
  const loop_body &m_body;
  const loop_traits &m_traits;
  /* By node: the size of the lanes in which it is computed.  */
  std::vector<unsigned> m_bytes;
  /* By node: the instruction of a later one does its work too.  */
  std::vector<bool> m_is_absorbed;
  std::vector<double> m_latencies;
  unsigned m_vector_bytes = 0, m_lanes = 0;
  work m_each;
  double m_once = 5;
};

/* C widens short integers to compute with them, and GCC undoes that as far as
   their values allow.  */
void
vector_counter::find_lane_sizes ()
{
  std::vector<unsigned> bits;
  for (unsigned n = 0; n < m_body.nodes.size (); n++)
    {
      const node &one = m_body.nodes[n];
      const unsigned all = 8 * one.type->bytes;
      unsigned widest = 0, sum = 0;
      for (unsigned operand : one.operands)
        {
          widest = std::max (widest, bits[operand]);
          sum += bits[operand];
        }
      unsigned own = all, needed = 0;
      if (one.kind == node_kind::constant && one.type->is_integral ())
        own = 7;
      else if (one.type->kind == type_kind::boolean && widest)
        own = 1, needed = widest;
      else if (one.code == opcode::mult && one.type->is_integral ())
        own = sum;
      else if ((one.code == opcode::plus || one.code == opcode::minus)
               && one.type->is_integral ())
        own = widest + 1;
      else if (one.code && one.type->is_integral ()
               && one.code != opcode::lshift
               && m_body.nodes[one.operands.back ()].type->is_integral ())
        own = widest;
      bits.push_back (std::min (own, all));
      needed = std::max (needed, bits.back ());
      m_bytes.push_back (needed <= 8    ? 1
                         : needed <= 16 ? 2
                         : needed <= 32 ? 4
                                        : next_multiple (needed, 64) / 8);
    }
}

/* Each step takes a whole vector of the narrowest cells.  */
bool
vector_counter::choose_lanes ()
{
  unsigned narrowest = 0;
  auto include = [&] (const scalar_type &type) {
    const unsigned bytes = m_target.vectorizer_bytes (type);
    m_vector_bytes = m_vector_bytes ? std::min (m_vector_bytes, bytes) : bytes;
    narrowest = narrowest ? std::min (narrowest, type.bytes) : type.bytes;
    return bytes != 0;
  };
  for (unsigned n = 0; n < m_body.nodes.size (); n++)
    if (const loop_body::value &own = m_body.values[n];
        own.place && own.moves && own.place->is_in_memory
        && !include (*m_body.nodes[n].type))
      return false;
  for (const loop_body::store &made : m_body.stores)
    if (made.place.is_in_memory && !include (*m_body.nodes[made.value].type))
      return false;
  m_lanes = narrowest ? m_vector_bytes / narrowest : 0;
  return m_lanes > 1;
}

/* Takes N as a whole if it adds a product or an absolute difference of short
   integers to a running sum, and the target has an instruction for that.  */
bool
vector_counter::add_narrow_sum (unsigned n)
{
  const std::vector<node> &nodes = m_body.nodes;
  auto inside_casts = [&] (unsigned at) {
    while (nodes[at].code == opcode::nop || nodes[at].code == opcode::convert)
      at = nodes[at].operands[0];
    return at;
  };
  if (nodes[n].code != opcode::plus || !nodes[n].type->is_integral ())
    return false;
  unsigned sum = inside_casts (nodes[n].operands[0]);
  unsigned term = inside_casts (nodes[n].operands[1]);
  if (!m_body.values[sum].carried_from)
    std::swap (sum, term);
  const bool is_distance
      = nodes[term].code == opcode::abs || nodes[term].code == opcode::absu;
  const unsigned pair
      = is_distance ? inside_casts (nodes[term].operands[0]) : term;
  if (!m_body.values[sum].carried_from
      || nodes[pair].code != (is_distance ? opcode::minus : opcode::mult))
    return false;
  const unsigned bytes = std::max (m_bytes[nodes[pair].operands[0]],
                                   m_bytes[nodes[pair].operands[1]]);
  if (!m_target.sums_narrow_terms (is_distance ? opcode::abs : opcode::mult,
                                   bytes))
    return false;
  m_is_absorbed[term] = m_is_absorbed[pair] = true;
  m_each.arithmetic += 2 * copies (bytes);
  m_latencies[n] = copies (bytes);
  return true;
}

/* Takes N if it adds the lanes of its term one by one.  */
bool
vector_counter::add_ordered_sum (unsigned n)
{
  const node &one = m_body.nodes[n];
  if (std::none_of (one.operands.begin (), one.operands.end (),
                    [&] (unsigned operand) {
                      return is_ordered_sum (m_body, operand, m_traits);
                    }))
    return false;
  m_each.arithmetic += 2 * m_lanes;
  m_latencies[n] = m_target.scalar_timing (one, m_body.nodes).latency * m_lanes;
  return true;
}

bool
vector_counter::add_operation (unsigned n)
{
  const node &one = m_body.nodes[n];
  unsigned bytes = m_bytes[n];
  for (unsigned operand : one.operands)
    if (m_body.values[operand].moves)
      bytes = std::max (bytes, m_bytes[operand]);
  const auto cost
      = m_target.vector_timing (one, m_body.nodes, m_vector_bytes, bytes);
  if (!cost)
    return false;
  /* Each doubling of the lanes takes an instruction for each vector.  */
  for (unsigned operand : one.operands)
    if (m_body.values[operand].moves)
      for (unsigned size = bytes; size > m_bytes[operand]; size /= 2)
        m_each.arithmetic += copies (size);
  for (unsigned size = m_bytes[n]; size < bytes; size *= 2)
    m_each.arithmetic += 2 * copies (size);
  if (!is_fused_product (m_target, m_body.nodes, n))
    m_each.add (*cost, true, copies (bytes));
  /* The copies of a reduction add to one accumulator in turn.  */
  m_latencies[n] = cost->latency * copies (bytes);
  return true;
}

void
vector_counter::add_access (const address &place, bool is_store)
{
  if (!place.is_in_memory || !place.moves_with (m_traits.counter))
    return;
  const double step
      = place.offset ().slope (m_traits.counter) / place.element_bytes;
  const double vectors = copies (place.element_bytes);
  double &accesses = is_store ? m_each.stores : m_each.loads;
  if (place.changes_row (m_traits.counter) || std::abs (step) > 4
      || std::abs (step) < 1)
    {
      accesses += m_lanes;
      m_each.arithmetic += m_lanes;
      m_each.other += m_lanes / 2.0;
      return;
    }
  /* Interleaved cells are loaded together and then shuffled apart.  */
  accesses += vectors;
  if (step != 1)
    m_each.arithmetic += vectors * std::abs (step)
                         * (m_traits.by == author::source ? 0.75 : 1.5);
}

std::optional<inner_loop::mode>
vector_counter::count ()
{
  if (!choose_lanes ())
    return std::nullopt;
  find_lane_sizes ();
  m_is_absorbed.resize (m_body.nodes.size ());
  for (unsigned n = m_body.nodes.size (); n-- > 0;)
    {
      const loop_body::value &own = m_body.values[n];
      const node &one = m_body.nodes[n];
      if (!own.moves)
        m_once += own.place || one.kind == node_kind::invariant;
      else if (own.carried_from)
        m_once += 2 * std::log2 (m_lanes);
      else if (own.place)
        add_access (*own.place, false);
      else if (one.operands.empty ())
        m_each.arithmetic += copies (one.type->bytes);
      else if (!m_is_absorbed[n] && !add_narrow_sum (n) && !add_ordered_sum (n)
               && !add_operation (n))
        return std::nullopt;
    }
  for (const loop_body::store &made : m_body.stores)
    {
      add_access (made.place, true);
      m_each.stores += made.is_guarded ? 2 : 0;
    }
  m_each.other += 2;
  return inner_loop::mode{ m_lanes, std::max (m_each.cycles (m_target), 1.0),
                           m_each.instructions (),
                           chain_latency (m_body, m_latencies), m_once };
}

} // namespace

bool
may_meet_another (const loop_body &body, const address &place)
{
  auto may_meet = [&] (const address &other) {
    return other.array == place.array && !other.keeps_pace_with (place);
  };
  return std::any_of (body.values.begin (), body.values.end (),
                      [&] (const loop_body::value &own) {
                        return own.place && may_meet (*own.place);
                      })
         || std::any_of (body.stores.begin (), body.stores.end (),
                         [&] (const loop_body::store &made) {
                           return may_meet (made.place);
                         });
}

std::optional<inner_loop::mode>
vector_mode (const machine &target, const scop &model, const loop_body &body,
             const loop_traits &traits)
{
  const unsigned checks = traits.by == author::source
                              ? alias_checks (model, body, traits.counter)
                              : 0;
  if (traits.kind == loop_kind::hot || traits.kind == loop_kind::brief
      || traits.tests > 0 || checks > target.most_alias_checks
      || is_blocked (target, body, traits))
    return std::nullopt;
  auto result = vector_counter (target, body, traits).count ();
  if (result)
    /* The new loops find out whether to align their stores.  */
    result->once += traits.by == author::source ? 3 * checks : 18;
  return result;
}

} // namespace peepx::loops
