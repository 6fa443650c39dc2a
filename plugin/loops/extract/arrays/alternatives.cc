/* Loads whose addresses are chosen by branches on data, and cells that may be
   read whichever way those go.

     from = u[i] > 0 ? i - 1 : i;       b[from]:  u[i] > 0 ? b[i - 1] : b[i]
     to = u[i] > 0 ? i : i - 1;         b[to]:    u[i] > 0 ? b[i] : b[i - 1]

   Here the source reads both cells either way, so the new code may too.  The
   b[i - 2] of a longer stencil is read by the iteration before, unless this is
   the first.  Any other alternative stays under its guard.  */

#include "loops/extract/arrays/memory.h"

namespace peepx::loops::modelling
{

namespace
{

constexpr size_t max_alternatives = 4;

} // namespace

/* Takes in USE once for each way in which its choices can fall.  The last
   choice goes first, as it may do away with earlier ones.  */
bool
memory_model::add_alternatives (const memory_reference &use)
{
  std::vector<symbol_id> choices;
  for (symbol_id id = 0; id < m_symbols.size (); id++)
    if (m_symbols[id].taken
        && use.location.bytes.mentions (
            [id] (symbol_id other) { return other == id; }))
      choices.push_back (id);
  if (choices.empty ())
    {
      m_references.push_back (use);
      return !use.location.bytes.is_too_large ()
             && pointer_in (use.location.bytes)
             && alternatives (use.statement).size () <= max_alternatives;
    }

  basic_block merge = m_symbols[choices.front ()].taken->dest;
  for (const symbol_id id : choices)
    if (basic_block bb = m_symbols[id].taken->dest;
        m_graph.order_on (EDGE_PRED (bb, 0))
        > m_graph.order_on (EDGE_PRED (merge, 0)))
      merge = bb;
  if (merge->loop_father != gimple_bb (use.statement)->loop_father)
    return false;
  for (edge e : merge->preds)
    {
      memory_reference one = use;
      for (const symbol_id id : choices)
        if (m_symbols[id].taken->dest == merge)
          one.location.bytes
              = one.location.bytes.with (id, m_symbols[id].taken == e ? 1 : 0);
      one.location.bytes
          = one.location.bytes.modulo (TYPE_PRECISION (sizetype));
      one.chosen_if = conjunction (use.chosen_if, m_domains.runs (e).guard);
      if (!add_alternatives (one))
        return false;
    }
  return true;
}

std::vector<const memory_reference *>
memory_model::alternatives (const gimple *load) const
{
  std::vector<const memory_reference *> result;
  for (const memory_reference &use : m_references)
    if (use.statement == load && !use.chosen_if.empty ())
      result.push_back (&use);
  return result;
}

/* Whether the cell of USE is touched at each point of its domain: without a
   guard, or as an alternative for each outcome of one test.  */
bool
memory_model::is_certain (const memory_reference &use) const
{
  const site here = m_domains.site_of (use.statement);
  if (!here.runs.guard.empty () || use.chosen_if.empty ())
    return here.runs.guard.empty ();
  if (use.chosen_if.size () != 1 || use.chosen_if[0].size () != 1)
    return false;
  const outcome taken = use.chosen_if[0][0];
  const data_guard otherwise = { { { taken.test, !taken.is_true } } };
  return std::any_of (
      m_references.begin (), m_references.end (), [&] (const auto &other) {
        const site there = m_domains.site_of (other.statement);
        return other.chosen_if == otherwise && there.runs.guard.empty ()
               && there.loop == here.loop && other.place.is_same (use.place)
               && isl::is_subset (here.runs.domain, there.runs.domain);
      });
}

bool
memory_model::is_always_touched (gimple *load) const
{
  const site here = m_domains.site_of (load);
  tree type = TREE_TYPE (gimple_assign_lhs (load));
  return std::any_of (
      m_references.begin (), m_references.end (), [&] (const auto &other) {
        const site there = m_domains.site_of (other.statement);
        return there.loop == here.loop
               && part_count (TREE_TYPE (other.reference)) >= part_count (type)
               && (other.part == 0 || part_count (type) == 1)
               && is_certain (other) && other.place.is_same (cell_of (load, 0))
               && isl::is_subset (here.runs.domain, there.runs.domain);
      });
}

isl::set
memory_model::where_cell_exists (const memory_reference &use) const
{
  auto cells_of = [this] (const memory_reference &one) {
    return one.place.over (m_domains.site_of (one.statement).runs.domain);
  };
  const isl::map wanted = cells_of (use);
  isl::set certain
      = isl_set_empty (isl_space_range (isl_map_get_space (wanted.get ())));
  for (const memory_reference &other : m_references)
    if (other.place.array == use.place.array && is_certain (other))
      certain = isl_set_coalesce (isl_set_union (
          certain.release (), isl_map_range (cells_of (other).release ())));
  return isl_set_coalesce (isl_map_domain (
      isl_map_intersect_range (wanted.copy (), certain.release ())));
}

} // namespace peepx::loops::modelling
