#include "loops/generate/lanes/storage.h"

#include "loops/masked-access.h"
#include "loops/target.h"

namespace peepx::loops
{

using layout = lane_value::layout;
using home = lane_home::place;

const lane_value *
lane_storage::find (const std::vector<entry> &list, const cell &place)
{
  for (const entry &one : list)
    if (is_same_cell (one.place, place))
      return &one.value;
  return nullptr;
}

tree
lane_storage::buffer_address (const cell &place) const
{
  const lane_home &own = m_strip.step.homes[place.array];
  index_expr cells;
  if (place.where == cell::place::scratch)
    cells = place.subscripts.front ();
  for (unsigned d = 0; d < place.subscripts.size () && d < own.pitches.size ();
       d++)
    if (!own.pitches[d].is (0))
      cells = cells
              + index_expr::binary (index_expr::op::multiply,
                                    place.subscripts[d] - own.lows[d],
                                    own.pitches[d]);
  const unsigned bytes = m_context.model.arrays[place.array].element->bytes;
  return m_out.offset (
      m_context.panel (),
      m_context.subscript ((own.start + cells * bytes) * m_strip.lanes ()));
}

/* Each buffer has the base of its array in the clique.  Other strips lay the
   same bytes out differently, so there are barriers between them.  */
tree
lane_storage::in_buffer (const cell &place, tree address, tree type,
                         unsigned bytes_on)
{
  tree memory = buffer_memory (address, type, bytes_on);
  MR_DEPENDENCE_BASE (memory) = place.array + 2;
  return memory;
}

bool
lane_storage::runs_backwards (const cell &place) const
{
  return home_of (m_strip.step, place) == home::unmoved
         && step_along (m_context.model, place, m_strip.step.lane) == -1;
}

bool
lane_storage::is_in_vectors (const cell &place) const
{
  return m_strip.loads_vectors (m_context.element_of (place))
         && (home_of (m_strip.step, place) == home::buffer
             || runs_backwards (place)
             || step_along (m_context.model, place, m_strip.step.lane) == 1);
}

tree
lane_storage::reversed (tree vector) const
{
  std::vector<unsigned> order (m_strip.width);
  std::iota (order.rbegin (), order.rend (), 0);
  return m_out.shuffle (vector, vector, order);
}

bool
lane_storage::each_part (const cell &place,
                         const std::function<void (tree, unsigned)> &visit)
{
  const bool in_vectors = is_in_vectors (place);
  const unsigned lanes = in_vectors ? m_strip.width : 1;
  tree element = m_context.element_of (place);
  tree type = in_vectors ? m_strip.vector_of (element) : element;
  tree buffer = home_of (m_strip.step, place) == home::buffer
                    ? buffer_address (place)
                    : NULL_TREE;
  for (unsigned at = 0; at * lanes < m_strip.lanes (); at++)
    if (buffer)
      visit (in_buffer (place, buffer, type, at * int_size_in_bytes (type)),
             at);
    else
      {
        m_strip.enter_lane (at * lanes
                            + (runs_backwards (place) ? lanes - 1 : 0));
        visit (m_context.memory (place, m_context.address (place), type), at);
      }
  return in_vectors;
}

lane_value
lane_storage::load (const cell &place)
{
  lane_value result{ layout::uniform, m_context.element_of (place) };
  if (!varies (m_strip.step, place))
    {
      result.parts = { m_context.load (place) };
      return result;
    }
  const bool in_vectors = each_part (place, [&] (tree reference, unsigned) {
    result.parts.push_back (m_out.assign (reference));
  });
  if (in_vectors && runs_backwards (place))
    for (tree &part : result.parts)
      part = reversed (part);
  result.is = in_vectors ? layout::vectors : layout::scalars;
  return result;
}

void
lane_storage::store (const cell &place, const lane_value &value)
{
  const bool in_vectors = is_in_vectors (place);
  std::vector<tree> parts = m_strip.parts (value, in_vectors);
  if (in_vectors && runs_backwards (place))
    for (tree &part : parts)
      part = reversed (part);
  each_part (place, [&] (tree reference, unsigned at) {
    m_out.store (reference, m_out.convert (TREE_TYPE (reference), parts[at]));
  });
}

/* What VARIABLES hold now.  */
lane_value
lane_storage::values_of (lane_value variables) const
{
  for (tree &part : variables.parts)
    part = m_out.assign (part);
  return variables;
}

lane_value
lane_storage::read (const cell &place)
{
  if (const lane_value *variables = find (m_variables, place))
    return values_of (*variables);
  for (const std::vector<entry> *list : { &m_held, &m_known })
    if (const lane_value *known = find (*list, place))
      return *known;
  m_known.push_back ({ place, load (place) });
  return m_known.back ().value;
}

void
lane_storage::write (const cell &place, const lane_value &value)
{
  if (const lane_value *variables = find (m_variables, place))
    {
      const std::vector<tree> parts
          = m_strip.parts (value, variables->is == layout::vectors);
      for (unsigned at = 0; at < parts.size (); at++)
        m_out.store (
            variables->parts[at],
            m_out.convert (TREE_TYPE (variables->parts[at]), parts[at]));
      return;
    }
  store (place, value);
  forget (place);
  if (value.is != layout::uniform)
    m_known.push_back ({ place, value });
}

/* Whether PLACE is kept where every lane may touch it.  */
bool
lane_storage::is_own (const cell &place) const
{
  return home_of (m_strip.step, place) > home::shared
         || find (m_variables, place);
}

bool
lane_storage::has_masked_vectors (const cell &place) const
{
  return is_in_vectors (place)
         && loops::has_masked_vectors (gcc_machine (m_context.trees),
                                       m_context.model, m_strip.step, place);
}

/* Calls VISIT for the cell of PLACE in each lane of MASK, under a branch.  */
void
lane_storage::each_active_lane (
    const cell &place, const lane_value &mask,
    const std::function<void (tree, unsigned)> &visit)
{
  for (unsigned lane = 0; lane < m_strip.lanes (); lane++)
    m_out.branch (m_strip.scalar (mask, lane), [&] {
      m_strip.enter_lane (lane);
      visit (m_context.memory (place, m_context.address (place),
                               m_context.element_of (place)),
             lane);
    });
}

/* A masked load, for a target or a PLACE that has no instruction for it.  */
lane_value
lane_storage::load_by_lanes (const cell &place, const lane_value &mask)
{
  tree element = TYPE_MAIN_VARIANT (m_context.element_of (place));
  const bool in_vectors = m_strip.loads_vectors (element);
  lane_value result{ in_vectors ? layout::vectors : layout::scalars, element };
  result.parts.resize (in_vectors ? m_strip.vectors : m_strip.lanes ());
  for (tree &part : result.parts)
    part = m_out.variable (in_vectors ? m_strip.vector_of (element) : element);
  auto deliver = [&] (const lane_value &value) {
    const std::vector<tree> parts = m_strip.parts (value, in_vectors);
    for (unsigned at = 0; at < parts.size (); at++)
      m_out.store (result.parts[at],
                   m_out.convert (TREE_TYPE (result.parts[at]), parts[at]));
  };
  auto some = [&] {
    lane_value cells{ layout::scalars, element };
    for (unsigned lane = 0; lane < m_strip.lanes (); lane++)
      m_out.store (cells.parts.emplace_back (m_out.variable (element)),
                   build_zero_cst (element));
    each_active_lane (place, mask, [&] (tree one, unsigned lane) {
      m_out.store (cells.parts[lane], m_out.assign (one));
    });
    deliver (values_of (cells));
  };
  m_out.branch (
      m_strip.any_lane (mask, false), some, [&] { deliver (load (place)); },
      profile_probability::unlikely ());
  return values_of (result);
}

lane_value
lane_storage::read (const cell &place, const lane_value &mask)
{
  if (is_own (place) || !varies (m_strip.step, place) || find (m_held, place)
      || find (m_known, place))
    return read (place);
  lane_value result{ layout::vectors, m_context.element_of (place) };
  if (has_masked_vectors (place))
    each_part (place, [&] (tree cells, unsigned at) {
      result.parts.push_back (masked_load (
          m_out, cells,
          m_strip.mask_for (TREE_TYPE (cells), m_strip.vector (mask, at))));
    });
  else
    result = load_by_lanes (place, mask);
  m_known.push_back ({ place, result });
  return result;
}

void
lane_storage::write (const cell &place, const lane_value &value,
                     const lane_value &mask)
{
  if (is_own (place))
    {
      const lane_value old = read (place);
      lane_value mixed{ layout::vectors, value.type };
      for (unsigned at = 0; at < m_strip.vectors; at++)
        {
          tree active = m_strip.vector (mask, at),
               fresh = m_strip.vector (value, at);
          mixed.parts.push_back (
              m_strip.blend (active, fresh, m_strip.vector (old, at)));
        }
      return write (place, mixed);
    }
  auto store_lane = [&] (tree one, unsigned lane) {
    m_out.store (one,
                 m_out.convert (TREE_TYPE (one), m_strip.scalar (value, lane)));
  };
  if (has_masked_vectors (place))
    each_part (place, [&] (tree cells, unsigned at) {
      tree active
          = m_strip.mask_for (TREE_TYPE (cells), m_strip.vector (mask, at));
      masked_store (m_out, cells, active, m_strip.vector (value, at));
    });
  else
    m_out.branch (
        m_strip.any_lane (mask, false),
        [&] { each_active_lane (place, mask, store_lane); },
        [&] { store (place, value); }, profile_probability::unlikely ());
  forget (place);
}

void
lane_storage::declare (const cell &place, const lane_value &value)
{
  if (find (m_variables, place))
    return;
  tree element = m_context.element_of (place);
  const bool in_vectors = m_strip.has_vectors (element);
  lane_value variables{ in_vectors ? layout::vectors : layout::scalars,
                        element };
  variables.parts.resize (in_vectors ? m_strip.vectors : m_strip.lanes ());
  for (tree &part : variables.parts)
    part = m_out.variable (in_vectors ? m_strip.vector_of (element)
                                      : TYPE_MAIN_VARIANT (element));
  m_variables.push_back ({ place, variables });
  write (place, value);
}

void
lane_storage::hold (const std::vector<held_cell> &cells,
                    const std::function<void ()> &body)
{
  const std::size_t variables = m_variables.size (), values = m_held.size ();
  for (const held_cell &one : cells)
    if (find (m_variables, one.place))
      continue;
    else if (one.is_written)
      declare (one.place, read (one.place));
    else
      m_held.push_back ({ one.place, read (one.place) });
  forget ();
  body ();
  forget ();
  m_held.resize (values);
  while (m_variables.size () > variables)
    {
      const cell place = m_variables.back ().place;
      const lane_value last = read (place);
      m_variables.pop_back ();
      store (place, last);
    }
}

void
lane_storage::forget ()
{
  m_known.clear ();
}

void
lane_storage::forget (const cell &stored)
{
  m_known.erase (std::remove_if (m_known.begin (), m_known.end (),
                                 [&] (const entry &one) {
                                   return !are_apart (one.place, stored);
                                 }),
                 m_known.end ());
}

void
lane_storage::store_if (tree condition, const std::vector<cell> &places,
                        const std::function<void ()> &body)
{
  std::vector<entry> before = m_known;
  m_out.branch (condition, body, {}, profile_probability::even ());
  m_known = std::move (before);
  for (const cell &place : places)
    forget (place);
}

} // namespace peepx::loops
