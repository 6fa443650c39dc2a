#include "support/gcc.h"

#include "outline/gimple/search/runs.h"
#include "outline/gimple/search/unifier.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

const tuning max_outputs ("outline-max-outputs", 6, 0, 64,
                          "most values that a shared body hands back");

/* With fewer copies, a loop costs more than their calls.  */
constexpr unsigned min_run = 4;

} // namespace

/* Values from outside may differ, and become parameters.  Results from within
   must not:

       a = f ();  b = g ();  h (a);      is not like
       a = f ();  b = g ();  h (b);  */
bool
wired_alike (const listing &code, position a, position b, position offset)
{
  if (code[a + offset].shape != code[b + offset].shape)
    return false;
  const array_slice<const value> x = code.values_of (a + offset);
  const array_slice<const value> y = code.values_of (b + offset);
  for (unsigned i = 0; i < x.size (); i++)
    if (internal_offset (x[i], a) != internal_offset (y[i], b))
      return false;
  if (code[a + offset].kind != entry_kind::label)
    return true;
  const array_slice<const link> p = code.links_of (a + offset);
  const array_slice<const link> q = code.links_of (b + offset);
  for (unsigned i = 0; i < p.size (); i++)
    if (p[i].from - a != q[i].from - b || p[i].choice != q[i].choice)
      return false;
  return true;
}

hashval_t
wiring_hash (const listing &code, position start, position offset)
{
  inchash::hash hash (code[start + offset].shape);
  for (const value &each : code.values_of (start + offset))
    hash.add_int (internal_offset (each, start));
  if (code[start + offset].kind == entry_kind::label)
    for (const link &each : code.links_of (start + offset))
      hash.add_int (2 * (each.from - start) + each.choice);
  return hash.end ();
}

unifier::unifier (const listing &code, const std::vector<position> &starts,
                  passing style)
    : m_code (code), m_costs (code.owner (starts[0]).costs),
      m_first (starts[0]), m_plan (starts),
      m_parameters (code, style, m_plan, m_sizes), m_handlers (starts.size ())
{
  m_sizes.copies.resize (starts.size ());
}

bool
unifier::can_grow (unsigned copy) const
{
  const position start = m_plan.starts[copy];
  const entry &next = m_code[start + length ()];
  /* A block that is entered from elsewhere would be a second way in.  */
  if (next.kind == entry_kind::label)
    return m_code.links_of (start + length ())[0].from >= start;
  /* The one call that replaces the region has one handler.  */
  const std::optional<handler> &known = m_handlers[copy];
  return !next.may_throw
         || (next.on_throw.needs_before <= start
             && !(known && *known != next.on_throw));
}

/* What any copy needs, the body needs: if one copy's call may throw, so may the
   body.  */
bool
unifier::grow ()
{
  const entry &next = m_code[m_first + length ()];
  m_sizes.body_size += next.bare_cost;
  if (!m_parameters.add_entry ())
    return false;
  m_sizes.common_end += next.bare_cost;
  for (size_t i = 0; i < m_sizes.copies.size (); i++)
    {
      const entry &own = m_code[m_plan.starts[i] + length ()];
      m_sizes.copies[i].size += own.full_cost;
      m_plan.has_inner_call |= own.call == call_position::inner;
      if (own.call == call_position::chained)
        m_chained_calls.insert (length ());
      m_plan.may_throw |= own.may_throw;
      if (own.may_throw)
        m_handlers[i] = own.on_throw;
      m_plan.has_handlers |= own.on_throw.landing_pad != 0;
      if (own.on_throw.arc)
        m_last_caught = length ();
    }
  add_links ();
  add_result ();
  if (next.is_call && next.kind != entry_kind::noreturn_call)
    m_sizes.last_call = length ();
  m_sizes.calls += next.is_call;
  m_has_effect |= next.stmt && gimple_vdef (next.stmt);
  m_sizes.has_branch |= next.kind == entry_kind::branch;
  m_plan.length++;
  return true;
}

/* Keeps track of the links that lead out of the region so far.  */
void
unifier::add_links ()
{
  const position at = m_first + length ();
  const array_slice<const link> links = m_code.links_of (at);
  if (m_code[at].kind == entry_kind::label)
    {
      m_min_length = std::max (m_min_length,
                               links[links.size () - 1].from - m_first + 1);
      m_has_loop |= links[links.size () - 1].from > at;
      auto ends_here = [&] (exit_edge open) {
        return m_code.links_of (m_first + open.offset)[open.choice].to == at;
      };
      m_open_links.erase (std::remove_if (m_open_links.begin (),
                                          m_open_links.end (), ends_here),
                          m_open_links.end ());
    }
  else if (m_code[at].kind != entry_kind::phi)
    for (const link &each : links)
      if (each.to < m_first || each.to > at)
        m_open_links.push_back ({ length (), each.choice });
}

/* A result is an output as long as any copy uses it beyond the region.  One
   that a loop carries back to before the region always is.  */
void
unifier::add_result ()
{
  if (!m_code[m_first + length ()].result)
    return;
  position last_use = 0;
  for (position start : m_plan.starts)
    if (const entry &own = m_code[start + length ()]; own.first_use < start)
      last_use = nowhere;
    else if (own.first_use != nowhere)
      last_use = std::max (last_use, own.last_use - start);
  m_open_results.push_back ({ length (), last_use });
}

plan *
unifier::close ()
{
  const entry_kind last = m_code[m_first + length () - 1].kind;
  if (length () < m_min_length || (last == entry_kind::jump && length () == 1)
      || !find_exits () || !find_outputs ())
    return nullptr;
  /* GCC would suggest `pure' for an early body that only loops and reads.  */
  if (m_has_loop && !m_has_effect
      && !m_code.owner (m_first).node->get_fun ()->after_inlining)
    return nullptr;
  /* With -msave-restore, GCC may not save the return address of a function that
     only throws.  */
  if (!keeps_chains_flat ()
      || (m_plan.exits.empty () && m_plan.may_throw
          && m_costs.cannot_unwind_bare_call))
    return nullptr;
  const result_layout results (m_code, m_first, m_plan.outputs,
                               m_plan.exits.size ());
  m_plan.fits.clear ();
  for (position start : m_plan.starts)
    m_plan.fits.push_back (
        leaves_alike (start)
        && !(results.has_record () && m_code.owner (start).would_gain_canary));
  m_sizes.runs = find_runs (m_code, m_plan, options ().stress ? 2 : min_run);
  return &m_plan;
}

/* Whether each chained call can stay a jump, in the body or in its caller.  */
bool
unifier::keeps_chains_flat ()
{
  m_plan.deferred_call.reset ();
  if (m_chained_calls.empty () || can_be_jumped_to ())
    return true;
  if (m_chained_calls.size () > 1 || !can_defer (*m_chained_calls.begin ()))
    return false;
  m_plan.deferred_call = *m_chained_calls.begin ();
  return true;
}

/* Whether a caller can make the call at OFFSET itself: it alone leads to the
   first of two exits, and needs nothing that the body computes.  It must also
   be free to throw, since it is made outside any handler or `noexcept'.  */
bool
unifier::can_defer (position offset) const
{
  const std::vector<region_exit> &exits = m_plan.exits;
  if (exits.size () != 2 || exits[0].size () != 1
      || exits[0][0].offset != offset + 1
      || m_code[m_first + offset + 1].kind != entry_kind::jump)
    return false;
  for (position start : m_plan.starts)
    if (m_code[start + offset].on_throw.landing_pad)
      return false;
  const array_slice<const value> values = m_code.values_of (m_first + offset);
  return std::all_of (values.begin (), values.end (), [&] (const value &each) {
    return internal_offset (each, m_first) == nowhere;
  });
}

/* Whether a call of the body in tail position can be a sibling call.  */
bool
unifier::can_be_jumped_to () const
{
  if (m_plan.has_inner_call && m_code.owner (m_first).keeps_frame_pointer)
    return false;
  unsigned registers = m_sizes.row_bytes > 0;
  for (const parameter &formal : m_plan.parameters)
    {
      registers += formal.in_table ? 0 : most_registers_for (formal.type);
      for (const argument &each : formal.arguments)
        if (each.kind == value_kind::local)
          return false;
    }
  /* With a selector or a record, the caller would have work left after the
     call.  */
  return m_plan.exits.size () <= 1 && m_plan.outputs.size () <= 1
         && registers <= m_costs.argument_registers;
}

/* Returns false if the results that outlive the region are too many, or cannot
   be handed back.  */
bool
unifier::find_outputs ()
{
  m_open_results.erase (std::remove_if (m_open_results.begin (),
                                        m_open_results.end (),
                                        [&] (open_result open) {
                                          return open.last_use < length ();
                                        }),
                        m_open_results.end ());
  if (long (m_open_results.size ()) > max_outputs.get ())
    return false;
  m_plan.outputs.clear ();
  for (open_result open : m_open_results)
    {
      /* A handler might use a result that was made before the exception.  */
      if (!m_code[m_first + open.offset].result_is_passable
          || open.offset < m_last_caught)
        return false;
      m_plan.outputs.push_back (open.offset);
    }
  return true;
}

/* Groups the edges that leave the first copy by where they lead.  A body can
   tell its caller of two exits, by one flag.  */
bool
unifier::find_exits ()
{
  auto arrival = [&] (exit_edge open) {
    return m_code.links_of (m_first + open.offset)[open.choice].arrival;
  };
  std::vector<region_exit> &exits = m_plan.exits;
  exits.clear ();
  for (exit_edge open : m_open_links)
    {
      auto same = std::find_if (exits.begin (), exits.end (),
                                [&] (const region_exit &known) {
                                  return arrival (known[0]) == arrival (open);
                                });
      if (same != exits.end ())
        same->push_back (open);
      else if (exits.size () < 2)
        exits.push_back ({ open });
      else
        return false;
    }
  const entry_kind last = m_code[m_first + length () - 1].kind;
  if (last == entry_kind::plain || last == entry_kind::phi
      || last == entry_kind::label)
    exits.emplace_back ();
  return exits.size () <= 2;
}

/* Whether the links that leave the copy at START go to one place wherever
   those of the first copy do.  */
bool
unifier::leaves_alike (position start) const
{
  /* A block's PHIs stay together, even if one of them cannot move.  */
  if (gimple *next = m_code[start + length ()].stmt;
      next && is_a<gphi *> (next))
    return false;
  if (m_code[start + length ()].is_glued)
    return false;
  auto arrival = [&] (exit_edge open) {
    return m_code.links_of (start + open.offset)[open.choice].arrival;
  };
  for (const region_exit &exit : m_plan.exits)
    for (exit_edge open : exit)
      if (arrival (open) != arrival (exit[0]))
        return false;
  return true;
}

} // namespace peepx::outline
