#include "loops/extract/statements/statements.h"

#include "loops/extract/statements/expression.h"

namespace peepx::loops::modelling
{

namespace
{

/* The place just after WHERE, if PART is the imaginary one.  */
site
for_part (site where, unsigned part)
{
  where.order += part;
  return where;
}

} // namespace

/* A write that comes later in the text than TO still falls between if it shares
   an inner loop with TO.  */
bool
statement_drafter::is_unchanged (const cell &place, const site &from,
                                 const site &to) const
{
  const unsigned depth = m_graph.depth (from.loop);
  const cell read = place.at_depth (m_graph.depth (to.loop));
  for (const assignment &write : m_assignments)
    {
      const bool shares_inner_loop
          = m_graph.depth (find_common_loop (write.where.loop, to.loop))
            > depth;
      if (write.target.array == place.array && write.where.order > from.order
          && (write.where.order < to.order || shares_inner_loop)
          && may_coincide (read, to.runs.domain, write.target,
                           write.where.runs.domain, depth))
        return false;
    }
  return true;
}

const cell *
statement_drafter::find_kept (tree name, unsigned part, const site &where,
                              unsigned rank) const
{
  const auto found
      = m_kept.find ({ SSA_NAME_VERSION (name), part, where.order, rank });
  return found == m_kept.end () ? nullptr : &found->second;
}

const cell &
statement_drafter::keep (tree name, unsigned part, const site &where,
                         unsigned rank)
{
  const auto [kept, is_new] = m_kept.try_emplace (
      { SSA_NAME_VERSION (name), part, where.order, rank });
  if (is_new)
    {
      kept->second = m_model.add_temporary (
          m_context, part_type (TREE_TYPE (name)), rank, source_name (name));
      m_assignments.push_back (
          { where, kept->second.at_depth (m_graph.depth (where.loop)), name,
            part, gimple_location (SSA_NAME_DEF_STMT (name)), true });
    }
  return kept->second;
}

const cell &
statement_drafter::source_of (const memory_reference &use)
{
  const auto [kept, is_new] = m_sources.try_emplace (&use, use.place);
  if (!is_new)
    return kept->second;
  const site load = m_domains.site_of (use.statement);
  const isl::set exists = memory.where_cell_exists (use);
  if (isl::is_subset (load.runs.domain, exists))
    return kept->second;
  tree name = gimple_assign_lhs (use.statement);
  kept->second = m_model.add_temporary (m_context, TREE_TYPE (name),
                                        m_graph.depth (load.loop), "");
  const execution elsewhere{ isl_set_coalesce (isl_set_subtract (
                                 load.runs.domain.copy (), exists.copy ())),
                             conjunction (load.runs.guard, use.chosen_if) };
  for (const execution &when : { execution{ exists }, elsewhere })
    m_assignments.push_back ({ { load.order, load.loop, load.block, when },
                               kept->second,
                               name,
                               0,
                               gimple_location (use.statement),
                               true,
                               &use });
  return kept->second;
}

/* The cell in which the new code leaves a part of NAME.  */
cell
statement_drafter::add_result (tree name)
{
  const unsigned index = m_model.arrays.size ();
  draft_array &result = m_model.arrays.emplace_back ();
  result.name = source_name (name);
  result.element_type = TYPE_MAIN_VARIANT (part_type (TREE_TYPE (name)));
  result.alias_pointer_type = build_pointer_type (result.element_type);
  result.alignment = TYPE_ALIGN (result.element_type);
  m_model.live_outs.push_back ({ name, index });
  return { index, {} };
}

/* Lists what must be written whatever the expressions turn out to need: stores,
   the arguments of PHIs that have cells, live-outs, and calls that set
   errno.  */
void
statement_drafter::list_assignments ()
{
  for (const memory_reference &use : memory.references ())
    if (use.is_store ())
      m_assignments.push_back (
          { for_part (m_domains.site_of (use.statement), use.part), use.place,
            gimple_assign_rhs1 (use.statement), use.part,
            gimple_location (use.statement) });

  for (gphi *phi : scalars.stored_phis ())
    for (edge e : gimple_bb (phi)->preds)
      {
        const site where = m_domains.site_of (phi, e);
        tree value = PHI_ARG_DEF_FROM_EDGE (phi, e);
        for (unsigned part = 0; part < part_count (TREE_TYPE (value)); part++)
          m_assignments.push_back (
              { for_part (where, part),
                scalars.cell_of (phi, part).at_depth (
                    m_graph.depth (where.loop)),
                value, part, gimple_phi_arg_location_from_edge (phi, e) });
      }

  for (tree name : scalars.live_outs ())
    for (unsigned part = 0; part < part_count (TREE_TYPE (name)); part++)
      m_assignments.push_back ({ m_domains.final_site (), add_result (name),
                                 name, part,
                                 gimple_location (SSA_NAME_DEF_STMT (name)) });

  for (gcall *call : scalars.errno_calls ())
    {
      const site where = m_domains.site_of (call);
      keep (gimple_call_lhs (call), 0, where, m_graph.depth (where.loop));
    }
}

bool
statement_drafter::draft_all (size_t limit)
{
  list_assignments ();
  /* Once a value is kept, the statements drafted before should use it too.  */
  for (size_t known = 0; known != m_assignments.size ();)
    {
      known = m_assignments.size ();
      m_model.statements.clear ();
      for (size_t i = 0; i < m_assignments.size (); i++)
        {
          const assignment &each = m_assignments[i];
          if (m_model.statements.size () > limit)
            {
              refuse (cause::too_many_statements, nullptr);
              return false;
            }
          draft result{ each.where, each.target };
          result.location = each.location;
          if (expression_builder builder (m_context, *this, result);
              !(each.alternative
                    ? builder.build (*each.alternative)
                    : builder.build (each.value, each.part, each.is_keeping)))
            return false;
          m_model.statements.push_back (std::move (result));
        }
    }

  /* A kept value stands before whatever else shares its order, and after its
     own alternatives.  */
  std::vector<size_t> order (m_assignments.size ());
  std::iota (order.begin (), order.end (), 0);
  auto rank = [this] (size_t i) {
    const assignment &each = m_assignments[i];
    return std::make_tuple (each.where.order, !each.alternative,
                            !each.is_keeping, i);
  };
  std::sort (order.begin (), order.end (),
             [&] (size_t a, size_t b) { return rank (a) < rank (b); });
  std::vector<draft> sorted;
  sorted.reserve (order.size ());
  for (const size_t i : order)
    sorted.push_back (std::move (m_model.statements[i]));
  m_model.statements = std::move (sorted);
  return true;
}

} // namespace peepx::loops::modelling
