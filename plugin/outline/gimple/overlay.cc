#include "support/gcc.h"

#include "outline/gimple/overlay.h"
#include "outline/gimple/table.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

const tuning max_parameters ("outline-max-parameters", 12, 0, 64,
                             "most parameters of a shared body");
const tuning max_outputs ("outline-max-outputs", 6, 0, 64,
                          "most values that a shared body hands back");

constexpr unsigned max_row_bytes = 128;

/* Where in the region at START a value is defined, if there.  */
position
internal_offset (const value &what, position start)
{
  return what.definition != nowhere && what.definition >= start
             ? what.definition - start
             : nowhere;
}

HOST_WIDE_INT
wrapping_difference (HOST_WIDE_INT a, HOST_WIDE_INT b)
{
  return (unsigned HOST_WIDE_INT)a - b;
}

/* The amount by which each of COLUMN exceeds its like in KNOWN, if that is one
   amount.  */
std::optional<HOST_WIDE_INT>
common_displacement (const std::vector<argument> &column,
                     const std::vector<argument> &known)
{
  const HOST_WIDE_INT first
      = wrapping_difference (column[0].offset, known[0].offset);
  for (size_t i = 0; i < column.size (); i++)
    if (column[i].number != known[i].number
        || wrapping_difference (column[i].offset, known[i].offset) != first)
      return {};
  return first;
}

bool
is_uniform (const std::vector<argument> &column)
{
  return std::all_of (column.begin (), column.end (), [&] (const argument &a) {
    return a.number == column[0].number && a.offset == column[0].offset;
  });
}

bool
has_one_base (const std::vector<argument> &column)
{
  return std::all_of (column.begin (), column.end (), [&] (const argument &a) {
    return a.number == column[0].number;
  });
}

bool
is_all (const std::vector<argument> &column, value_kind kind)
{
  return std::all_of (column.begin (), column.end (),
                      [&] (const argument &a) { return a.kind == kind; });
}

/* Takes the offset that all of COLUMN have out of it.  A constant stays as it
   is: GCC assumes that no arithmetic on a pointer starts or ends at null.  */
HOST_WIDE_INT
remove_least_offset (std::vector<argument> &column)
{
  HOST_WIDE_INT least = column[0].offset;
  for (const argument &each : column)
    if (each.kind == value_kind::absolute || each.kind == value_kind::number)
      return 0;
    else
      least = std::min (least, each.offset);
  /* A name without an offset may be null too.  */
  for (const argument &each : column)
    if (each.kind == value_kind::name && each.offset == 0)
      return 0;
  for (argument &each : column)
    each.offset = wrapping_difference (each.offset, least);
  return least;
}

item
argument_item (const argument &passed, const value &original)
{
  if (passed.kind == value_kind::absolute)
    return IN_RANGE (passed.offset, -128, 127) ? item::move_small
                                               : item::move_large;
  return passed.kind == value_kind::name && passed.offset ? item::move_local
                                                          : original.item_moved;
}

} // namespace

bool
wired_alike (const listing &code, position a, position b, position offset)
{
  if (code[a + offset].shape != code[b + offset].shape)
    return false;
  const span<value> x = code.values_of (a + offset);
  const span<value> y = code.values_of (b + offset);
  for (unsigned i = 0; i < x.size; i++)
    if (internal_offset (x[i], a) != internal_offset (y[i], b))
      return false;
  if (code[a + offset].kind != entry_kind::label)
    return true;
  const span<link> p = code.links_of (a + offset);
  const span<link> q = code.links_of (b + offset);
  for (unsigned i = 0; i < p.size; i++)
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

overlay::overlay (const listing &code, const std::vector<position> &starts,
                  passing style)
    : m_code (code), m_costs (code.owner (starts[0]).costs),
      m_leader (starts[0]), m_style (style), m_copies (starts.size ())
{
  m_plan.starts = starts;
}

bool
overlay::can_grow (unsigned copy) const
{
  const position start = m_plan.starts[copy];
  const entry &next = m_code[start + length ()];
  /* A block that is entered from elsewhere would be a second way in.  */
  if (next.kind == entry_kind::label)
    return m_code.links_of (start + length ())[0].from >= start;
  /* The one call that replaces the region has one handler.  */
  const std::optional<handler> &known = m_copies[copy].on_throw;
  return !next.may_throw
         || (next.on_throw.needs_before <= start
             && !(known && *known != next.on_throw));
}

bool
overlay::grow ()
{
  const entry &next = m_code[m_leader + length ()];
  m_body_size += next.bare_cost;
  for (unsigned i = 0; i < next.value_count; i++)
    if (!add_value (i))
      return false;
  m_common_end += next.bare_cost;
  for (size_t i = 0; i < m_copies.size (); i++)
    {
      const entry &own = m_code[m_plan.starts[i] + length ()];
      m_copies[i].size += own.full_cost;
      m_plan.has_inner_call |= own.call == call_position::inner;
      m_is_in_long_block |= own.is_in_long_block;
      if (own.call == call_position::chained)
        m_chained_calls.insert (length ());
      m_plan.may_throw |= own.may_throw;
      if (own.may_throw)
        m_copies[i].on_throw = own.on_throw;
      m_plan.has_handlers |= own.on_throw.landing_pad != 0;
      if (own.on_throw.arc)
        m_last_caught = length ();
    }
  add_links ();
  add_result ();
  if (next.is_call && next.kind != entry_kind::dead_end)
    m_last_call = length ();
  m_calls += next.is_call;
  m_has_effect |= next.stmt && gimple_vdef (next.stmt);
  m_has_branch |= next.kind == entry_kind::branch;
  m_plan.length++;
  return true;
}

/* Fills m_column with value number INDEX of each copy's next entry.  */
void
overlay::read_column (unsigned index)
{
  m_column.clear ();
  for (position start : m_plan.starts)
    {
      const value &own = m_code.values_of (start + length ())[index];
      m_column.push_back ({ own.kind, own.number, own.base, own.offset,
                            own.has_constant_address });
    }
  /* As offsets from zero, K and K + 1 can share a parameter.  */
  const value &first = m_code.values_of (m_leader + length ())[index];
  if (first.is_passable && TREE_CODE (first.type) == INTEGER_TYPE
      && TYPE_PRECISION (first.type) > 1
      && is_all (m_column, value_kind::number))
    for (argument &each : m_column)
      each = { value_kind::absolute, 0, NULL_TREE, int_cst_value (each.base) };
}

bool
overlay::add_value (unsigned index)
{
  const value &first = m_code.values_of (m_leader + length ())[index];
  read_column (index);
  std::optional<source> from;
  if (position offset = internal_offset (first, m_leader); offset != nowhere)
    {
      from = { source::internal, offset };
      if (!add_offsets (*from, index))
        return false;
    }
  else if (first.is_constant () && is_uniform (m_column))
    from = { source::constant };
  else if (!first.is_passable)
    return false;
  else if (m_style == passing::by_table && first.kind == value_kind::global
           && has_one_base (m_column))
    {
      from = { source::constant };
      if (!add_offsets (*from, index))
        return false;
    }
  else if (m_style == passing::by_table && first.use == role::address
           && is_all (m_column, value_kind::name))
    {
      /* One pointer then serves all the fields of what it points to.  */
      for (argument &each : m_column)
        each.offset = 0;
      from = as_parameter (first.type, index);
      read_column (index);
      if (!from || !add_offsets (*from, index))
        return false;
    }
  else if (!(from = as_parameter (first.type, index)))
    return false;
  charge_use (first, *from);
  m_plan.sources.push_back (*from);
  return true;
}

/* Adds the offsets of m_column to the pointer FROM.  */
bool
overlay::add_offsets (source &from, unsigned index)
{
  for (argument &each : m_column)
    each = { value_kind::absolute, 0, NULL_TREE, each.offset };
  if (is_uniform (m_column))
    {
      from.displacement += m_column[0].offset;
      return true;
    }
  const std::optional<source> added = as_parameter (sizetype, index);
  if (!added)
    return false;
  from.displacement += added->displacement;
  from.offset_parameter = added->index;
  charge_use (m_code.values_of (m_leader + length ())[index], *added);
  m_body_size += weight (item::at_index);
  return true;
}

/* Finds or adds the parameter that gives m_column.  */
std::optional<source>
overlay::as_parameter (tree type, unsigned index)
{
  if (!is_all (m_column, value_kind::name))
    m_common_end = 0;
  std::vector<parameter> &parameters = m_plan.parameters;
  for (unsigned i = 0; i < parameters.size (); i++)
    if (parameters[i].type == type)
      if (auto by = common_displacement (m_column, parameters[i].arguments))
        return source{ source::parameter, i, *by };

  const HOST_WIDE_INT displacement = remove_least_offset (m_column);
  const bool in_table = suits_table (type);
  if (in_table)
    add_field (type);
  else if (m_passed_count >= parameter_limit ())
    return {};
  else
    add_argument (index);
  parameters.push_back ({ type, m_column, {}, in_table });
  m_saved_parameters.push_back (false);
  return source{ source::parameter, unsigned (parameters.size () - 1),
                 displacement };
}

unsigned
overlay::parameter_limit () const
{
  const unsigned limit = max_parameters.get ();
  const unsigned registers = m_costs.argument_registers;
  /* One register is kept for the row.  */
  if (registers > 0
      && (m_is_in_long_block || m_code[m_leader].is_in_long_block))
    return std::min (limit, registers - (m_style == passing::by_table));
  return limit;
}

bool
overlay::suits_table (tree type) const
{
  /* One table for several functions would keep alive what dead ones name.  */
  const bool in_one_function
      = m_code[m_leader].owner == m_code[m_plan.starts.back ()].owner;
  return m_style == passing::by_table && m_row_bytes < max_row_bytes
         && (in_one_function || !lists_addresses (m_column))
         && fits_table (type, m_column, m_code.owner (m_leader).addresses);
}

void
overlay::add_field (tree type)
{
  m_row_bytes += field_bytes (type, m_column);
  if (!lists_addresses (m_column))
    return;
  for (const argument &each : m_column)
    m_listed_addresses.emplace (each.number, each.offset);
  /* A long list widens every index into it.  */
  m_narrow_indices++;
  if (m_listed_addresses.size () > 256)
    m_row_bytes += std::exchange (m_narrow_indices, 0);
}

/* Charges each copy for passing its part of m_column.  */
void
overlay::add_argument (unsigned index)
{
  const bool on_stack = m_passed_count++ >= m_costs.argument_registers;
  for (size_t i = 0; i < m_copies.size (); i++)
    {
      const value &own = m_code.values_of (m_plan.starts[i] + length ())[index];
      m_copies[i].arguments += weight (argument_item (m_column[i], own))
                               + on_stack * weight (item::stack_argument);
    }
  m_body_size += on_stack * weight (item::at_local);
}

/* Adds to the size of the body what it costs to take USE from FROM.  */
void
overlay::charge_use (const value &use, const source &from)
{
  if (from.from != source::parameter)
    {
      m_body_size += weight (use.item_here);
      if (from.from == source::internal && from.index < m_last_call
          && !m_saved_results[from.index])
        {
          m_saved_results[from.index] = true;
          m_saved_result_count++;
        }
      return;
    }

  if (const parameter &formal = m_plan.parameters[from.index]; formal.in_table)
    {
      m_body_size += weight (item::load) + weight (item::extend);
      if (POINTER_TYPE_P (formal.type) && lists_addresses (formal.arguments))
        m_body_size += weight (item::load) + weight (item::at_global)
                       + weight (item::at_index)
                       + !m_code.owner (m_leader).addresses.is_absolute
                             * weight (item::arithmetic);
      return;
    }
  if (m_last_call && !m_saved_parameters[from.index])
    {
      m_saved_parameters[from.index] = true;
      m_saved_parameter_count++;
    }
  if (from.displacement && use.use != role::address)
    m_body_size += weight (item::address);
  else if (use.use == role::callee)
    m_body_size += weight (item::indirect_call);
  else if (use.use == role::merged)
    m_body_size += weight (item::move_merged);
  else if (use.use == role::argument && m_calls > 0)
    m_body_size += weight (item::move_name);
  else if (use.use == role::argument && m_code[m_leader + length ()].is_call)
    {
      /* It can arrive in the register where the first call wants it.  */
      const span<value> all = m_code.values_of (m_leader + length ());
      m_plan.parameters[from.index].passed_on_as = &use - all.begin () - 1;
    }
}

/* Keeps track of the links that lead out of the region so far.  */
void
overlay::add_links ()
{
  const position at = m_leader + length ();
  const span<link> links = m_code.links_of (at);
  if (m_code[at].kind == entry_kind::label)
    {
      m_min_length
          = std::max (m_min_length, links[links.size - 1].from - m_leader + 1);
      m_has_loop |= links[links.size - 1].from > at;
      auto ends_here = [&] (departure open) {
        return m_code.links_of (m_leader + open.offset)[open.choice].to == at;
      };
      m_open_links.erase (std::remove_if (m_open_links.begin (),
                                          m_open_links.end (), ends_here),
                          m_open_links.end ());
    }
  else if (m_code[at].kind != entry_kind::phi)
    for (const link &each : links)
      if (each.to < m_leader || each.to > at)
        m_open_links.push_back ({ length (), each.choice });
}

void
overlay::add_result ()
{
  m_saved_results.push_back (false);
  if (!m_code[m_leader + length ()].result)
    return;
  position last_use = 0;
  for (position start : m_plan.starts)
    if (const entry &own = m_code[start + length ()]; own.first_use < start)
      last_use = nowhere;
    else if (own.first_use != nowhere)
      last_use = std::max (last_use, own.last_use - start);
  m_open_results.push_back ({ length (), last_use });
}

const plan *
overlay::close ()
{
  const entry_kind last = m_code[m_leader + length () - 1].kind;
  if (length () < m_min_length || (last == entry_kind::jump && length () == 1)
      || !find_exits () || !find_outputs ())
    return nullptr;
  /* GCC would suggest `pure' for an early body that only loops and reads.  */
  if (m_has_loop && !m_has_effect
      && !m_code.owner (m_leader).node->get_fun ()->after_inlining)
    return nullptr;
  if (!keeps_chains_flat ()
      || (m_plan.exits.empty () && m_plan.may_throw
          && m_costs.cannot_unwind_bare_call))
    return nullptr;
  price ();
  return &m_plan;
}

/* Whether each chained call can stay a jump, in the body or in its caller.  */
bool
overlay::keeps_chains_flat ()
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
   first of two exits, and needs nothing that the body computes.  */
bool
overlay::can_defer (position offset) const
{
  const std::vector<way_out> &exits = m_plan.exits;
  if (exits.size () != 2 || exits[0].size () != 1
      || exits[0][0].offset != offset + 1
      || m_code[m_leader + offset + 1].kind != entry_kind::jump)
    return false;
  const span<value> values = m_code.values_of (m_leader + offset);
  return std::all_of (values.begin (), values.end (), [&] (const value &each) {
    return internal_offset (each, m_leader) == nowhere;
  });
}

/* Whether a call of the body in tail position can be a sibling call.  */
bool
overlay::can_be_jumped_to () const
{
  if (m_plan.has_inner_call && m_code.owner (m_leader).keeps_frame_pointer)
    return false;
  unsigned registers = m_row_bytes > 0;
  for (const parameter &formal : m_plan.parameters)
    {
      registers += formal.in_table ? 0 : most_registers_for (formal.type);
      for (const argument &each : formal.arguments)
        if (each.kind == value_kind::local)
          return false;
    }
  return m_plan.exits.size () <= 1 && m_plan.outputs.size () <= 1
         && registers <= m_costs.argument_registers;
}

bool
overlay::find_outputs ()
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
      if (!m_code[m_leader + open.offset].result_is_passable
          || open.offset < m_last_caught)
        return false;
      m_plan.outputs.push_back (open.offset);
    }
  return true;
}

bool
overlay::find_exits ()
{
  auto arrival = [&] (departure open) {
    return m_code.links_of (m_leader + open.offset)[open.choice].arrival;
  };
  std::vector<way_out> &exits = m_plan.exits;
  exits.clear ();
  for (departure open : m_open_links)
    {
      auto same = std::find_if (exits.begin (), exits.end (),
                                [&] (const way_out &known) {
                                  return arrival (known[0]) == arrival (open);
                                });
      if (same != exits.end ())
        same->push_back (open);
      else if (exits.size () < 2)
        exits.push_back ({ open });
      else
        return false;
    }
  const entry_kind last = m_code[m_leader + length () - 1].kind;
  if (last == entry_kind::plain || last == entry_kind::phi
      || last == entry_kind::label)
    exits.emplace_back ();
  return exits.size () <= 2;
}

/* Whether the links that leave the copy at START go to one place wherever
   those of the first copy do.  */
bool
overlay::leaves_alike (position start) const
{
  /* A block's PHIs stay together, even if one of them cannot move.  */
  if (gimple *next = m_code[start + length ()].stmt;
      next && is_a<gphi *> (next))
    return false;
  if (m_code[start + length ()].is_glued)
    return false;
  auto arrival = [&] (departure open) {
    return m_code.links_of (start + open.offset)[open.choice].arrival;
  };
  for (const way_out &exit : m_plan.exits)
    for (departure open : exit)
      if (arrival (open) != arrival (exit[0]))
        return false;
  return true;
}

} // namespace peepx::outline
