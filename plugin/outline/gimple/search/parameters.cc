#include "support/gcc.h"

#include "outline/gimple/search/columns.h"
#include "outline/gimple/search/parameters.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

const tuning max_parameters ("outline-max-parameters", 12, 0, 64,
                             "most parameters of a shared body");

/* Loads reach this far from the row's address in a short form.  */
constexpr unsigned max_row_bytes = 128;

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

position
internal_offset (const value &what, position start)
{
  return what.definition != nowhere && what.definition >= start
             ? what.definition - start
             : nowhere;
}

bool
parameter_finder::add_entry ()
{
  for (unsigned i = 0; i < m_code[m_first + length ()].value_count; i++)
    if (!add_value (i))
      return false;
  for (position start : m_plan.starts)
    m_is_in_long_block |= m_code[start + length ()].is_in_long_block;
  m_saved_results.push_back (false);
  return true;
}

/* Fills m_column with value number INDEX of each copy's next entry.  */
void
parameter_finder::read_column (unsigned index)
{
  m_column.clear ();
  for (position start : m_plan.starts)
    {
      const value &own = m_code.values_of (start + length ())[index];
      m_column.push_back ({ own.kind, own.number, own.base, own.offset,
                            own.has_constant_address });
    }
  /* As offsets from zero, K and K + 1 can share a parameter.  */
  const value &first = m_code.values_of (m_first + length ())[index];
  if (first.is_passable && TREE_CODE (first.type) == INTEGER_TYPE
      && TYPE_PRECISION (first.type) > 1
      && is_all (m_column, value_kind::number))
    for (argument &each : m_column)
      each = { value_kind::absolute, 0, NULL_TREE, int_cst_value (each.base) };
}

/* Finds the source of value number INDEX.  The cheapest comes first: a result
   from within the region, a constant, a constant with an offset from the table,
   and only then a parameter of its own.  */
bool
parameter_finder::add_value (unsigned index)
{
  const value &first = m_code.values_of (m_first + length ())[index];
  read_column (index);
  std::optional<source> from;
  if (position offset = internal_offset (first, m_first); offset != nowhere)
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
parameter_finder::add_offsets (source &from, unsigned index)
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
  charge_use (m_code.values_of (m_first + length ())[index], *added);
  m_sizes.body_size += weight (item::at_index);
  return true;
}

/* Finds or adds the parameter that gives m_column.  */
std::optional<source>
parameter_finder::as_parameter (tree type, unsigned index)
{
  if (!is_all (m_column, value_kind::name))
    m_sizes.common_end = 0;
  std::vector<parameter> &parameters = m_plan.parameters;
  for (unsigned i = 0; i < parameters.size (); i++)
    if (parameters[i].type == type)
      if (auto by = common_displacement (m_column, parameters[i].arguments))
        return source{ source::parameter, i, *by };

  const HOST_WIDE_INT displacement = remove_least_offset (m_column);
  const bool in_table = suits_table (type);
  if (in_table)
    add_field (type);
  else if (m_sizes.passed >= parameter_limit ())
    return {};
  else
    add_argument (index);
  parameters.push_back ({ type, m_column, {}, in_table });
  m_saved_parameters.push_back (false);
  return source{ source::parameter, unsigned (parameters.size () - 1),
                 displacement };
}

/* In a very long block nothing is passed on the stack: GCC's dead store
   elimination and its CSE after reload take quadratic time over thousands of
   pushes.  */
unsigned
parameter_finder::parameter_limit () const
{
  const unsigned limit = max_parameters.get ();
  const unsigned registers = m_costs.argument_registers;
  /* One register is kept for the row.  */
  if (registers > 0 && (m_is_in_long_block || m_code[m_first].is_in_long_block))
    return std::min (limit, registers - (m_style == passing::by_table));
  return limit;
}

/* Whether the column in hand, of TYPE, is to be a field of the rows.  */
bool
parameter_finder::suits_table (tree type) const
{
  /* One table for several functions would keep alive what dead ones name.  */
  const bool in_one_function
      = m_code[m_first].owner == m_code[m_plan.starts.back ()].owner;
  return m_style == passing::by_table && m_sizes.row_bytes < max_row_bytes
         && (in_one_function || !lists_addresses (m_column))
         && fits_table (type, m_column, m_code.owner (m_first).addresses);
}

/* Makes the rows longer by the column in hand.  */
void
parameter_finder::add_field (tree type)
{
  m_sizes.row_bytes += field_bytes (type, m_column);
  if (!lists_addresses (m_column))
    return;
  for (const argument &each : m_column)
    m_listed_addresses.emplace (each.number, each.offset);
  m_sizes.listed_addresses = m_listed_addresses.size ();
  /* A long list widens every index into it.  */
  m_narrow_indices++;
  if (m_listed_addresses.size () > 256)
    m_sizes.row_bytes += std::exchange (m_narrow_indices, 0);
}

/* Charges each copy for passing its part of m_column.  */
void
parameter_finder::add_argument (unsigned index)
{
  const bool on_stack = m_sizes.passed++ >= m_costs.argument_registers;
  for (size_t i = 0; i < m_sizes.copies.size (); i++)
    {
      const value &own = m_code.values_of (m_plan.starts[i] + length ())[index];
      m_sizes.copies[i].arguments += weight (argument_item (m_column[i], own))
                                     + on_stack * weight (item::stack_argument);
    }
  m_sizes.body_size += on_stack * weight (item::at_local);
}

/* Adds to the size of the body what it costs to take USE from FROM.  */
void
parameter_finder::charge_use (const value &use, const source &from)
{
  if (from.from != source::parameter)
    {
      m_sizes.body_size += weight (use.item_here);
      if (from.from == source::internal && from.index < m_sizes.last_call
          && !m_saved_results[from.index])
        {
          m_saved_results[from.index] = true;
          m_sizes.saved_results++;
        }
      return;
    }

  if (const parameter &formal = m_plan.parameters[from.index]; formal.in_table)
    {
      m_sizes.body_size += weight (item::load) + weight (item::extend);
      if (POINTER_TYPE_P (formal.type) && lists_addresses (formal.arguments))
        m_sizes.body_size += weight (item::load) + weight (item::at_global)
                             + weight (item::at_index)
                             + !m_code.owner (m_first).addresses.is_absolute
                                   * weight (item::arithmetic);
      return;
    }
  if (m_sizes.last_call && !m_saved_parameters[from.index])
    {
      m_saved_parameters[from.index] = true;
      m_sizes.saved_parameters++;
    }
  if (from.displacement && use.use != role::address)
    m_sizes.body_size += weight (item::address);
  else if (use.use == role::callee)
    m_sizes.body_size += weight (item::indirect_call);
  else if (use.use == role::merged)
    m_sizes.body_size += weight (item::move_merged);
  else if (use.use == role::argument && m_sizes.calls > 0)
    m_sizes.body_size += weight (item::move_name);
  else if (use.use == role::argument && m_code[m_first + length ()].is_call)
    {
      /* It can arrive in the register where the first call wants it.  */
      const array_slice<const value> all
          = m_code.values_of (m_first + length ());
      m_plan.parameters[from.index].passed_on_as = &use - all.begin () - 1;
    }
}

} // namespace peepx::outline
