#include "loops/extract/finish.h"

#include "loops/extract/describe.h"
#include "loops/extract/statements/pieces.h"

namespace peepx::loops::modelling
{

namespace
{

/* Makes the final model out of drafts.  */
class finisher : analysis
{
public:
  finisher (context &shared, draft_model &drafts, modelled_region &result)
      : analysis (shared), m_drafts (drafts), m_result (result),
        m_scop (result.model), m_describer (result.model, result.trees)
  {
  }

  void run ();

private:
  bool is_used (symbol_id id) const;
  void list_parameters ();
  unsigned array_index (unsigned draft_index);
  bool tests_counter (loop_p loop) const;
  std::vector<unsigned> loops_around (loop_p loop);
  access finish (const cell &place, const statement &owner);
  statement finish (const draft &each);
  void list_assumptions ();
  isl::id numbered (char letter, size_t number) const;

  draft_model &m_drafts;
  modelled_region &m_result;
  scop &m_scop;
  describer m_describer;
  std::map<unsigned, unsigned> m_arrays;
  std::map<int, unsigned> m_loops;
};

isl::id
finisher::numbered (char letter, size_t number) const
{
  return isl_id_alloc (m_symbols.ctx (),
                       (letter + std::to_string (number)).c_str (), nullptr);
}

/* Whether the parameter ID is left in any domain, subscript or value.  */
bool
finisher::is_used (symbol_id id) const
{
  isl_id *name = m_symbols[id].id.get ();
  for (draft &each : m_drafts.statements)
    {
      isl_set *domain = each.where.runs.domain.get ();
      const int position = isl_set_find_dim_by_id (domain, isl_dim_param, name);
      if (position >= 0
          && isl_set_involves_dims (domain, isl_dim_param, position, 1))
        return true;
      for (const isl::pw_aff *subscript : subscripts_of (each))
        if (isl_pw_aff_involves_param_id (subscript->get (), name))
          return true;
      for (const draft_node &step : each.nodes)
        if (step.kind == node_kind::parameter && step.index == id)
          return true;
    }
  return false;
}

/* Makes the space of the used parameters.  The scheduler is told which cannot
   be negative; their upper bounds would only clutter its sets.  */
void
finisher::list_parameters ()
{
  isl_space *space = isl_space_params_alloc (m_symbols.ctx (), 0);
  for (symbol_id id = 0; id < m_symbols.size (); id++)
    if (m_symbols[id].kind == symbol_kind::parameter && is_used (id))
      {
        m_result.parameters.push_back (id);
        m_scop.parameters.push_back (m_symbols[id].id);
        space = isl_space_add_param_id (space, m_symbols[id].id.copy ());
      }
  m_scop.assumed.context = isl_set_universe (space);
  for (unsigned i = 0; i < m_result.parameters.size (); i++)
    if (m_symbols[m_result.parameters[i]].least == 0)
      m_scop.assumed.context = isl_set_lower_bound_si (
          m_scop.assumed.context.release (), isl_dim_param, i, 0);
}

/* The index in the SCoP of an array of the drafts, which is added if need
   be.  */
unsigned
finisher::array_index (unsigned draft_index)
{
  const auto [known, is_new]
      = m_arrays.try_emplace (draft_index, m_scop.arrays.size ());
  if (is_new)
    {
      array &fresh = m_describer.add (m_drafts.arrays[draft_index]);
      fresh.id
          = numbered (fresh.kind == storage::memory ? 'A' : 'T', known->second);
    }
  return known->second;
}

/* Whether LOOP is innermost, and has a statement that runs for only some values
   of its counter, or an index that is picked by a test of data.  */
bool
finisher::tests_counter (loop_p loop) const
{
  for (symbol_id id = 0; id < m_symbols.size (); id++)
    if (m_symbols[id].taken && m_symbols[id].loop == loop && !loop->inner)
      return true;
  const isl::set &body = m_domains.model_of (loop).body;
  return !loop->inner
         && std::any_of (
             m_drafts.statements.begin (), m_drafts.statements.end (),
             [&] (const draft &each) {
               return each.where.loop == loop
                      && isl_set_involves_dims (
                             isl::set (
                                 isl_set_gist (each.where.runs.domain.copy (),
                                               body.copy ()))
                                 .get (),
                             isl_dim_set, m_graph.depth (loop) - 1, 1)
                             == isl_bool_true;
             });
}

/* LOOP and the loops of the region around it, outermost first, as indices into
   scop::loops.  */
std::vector<unsigned>
finisher::loops_around (loop_p loop)
{
  if (m_graph.depth (loop) == 0)
    return {};
  std::vector<unsigned> result = loops_around (loop_outer (loop));
  const auto [known, is_new] = m_loops.try_emplace (loop->num, m_loops.size ());
  if (is_new)
    m_scop.loops.push_back ({ 0 > m_domains.model_of (loop).direction,
                              loop->safelen > 0, tests_counter (loop) });
  result.push_back (known->second);
  return result;
}

/* PLACE as an access of OWNER, over just the parameters of the SCoP.  */
access
finisher::finish (const cell &place, const statement &owner)
{
  const unsigned index = array_index (place.array);
  isl_space *space
      = isl_space_from_domain (isl_set_get_space (owner.domain.get ()));
  space = isl_space_add_dims (space, isl_dim_out, place.subscripts.size ());
  isl_multi_aff *all = isl_multi_aff_zero (isl_space_set_tuple_id (
      space, isl_dim_out, m_scop.arrays[index].id.copy ()));

  const unsigned used = m_scop.parameters.size ();
  for (unsigned d = 0; d < place.subscripts.size (); d++)
    for (auto &[part, value] : pieces_of (place.subscripts[d]))
      {
        isl_aff *one = isl_aff_align_params (
            value.release (),
            isl_set_get_space (m_scop.assumed.context.get ()));
        one = isl_aff_drop_dims (one, isl_dim_param, used,
                                 isl_aff_dim (one, isl_dim_param) - used);
        all = isl_multi_aff_set_aff (
            all, d, isl_aff_set_tuple_id (one, isl_dim_in, owner.id.copy ()));
      }
  return { index, all, place.is_guarded };
}

statement
finisher::finish (const draft &each)
{
  statement result;
  result.id = numbered ('S', m_scop.statements.size ());
  result.domain = isl_set_set_tuple_id (
      isl_set_align_params (
          isl_set_drop_unused_params (each.where.runs.domain.copy ()),
          isl_set_get_space (m_scop.assumed.context.get ())),
      result.id.copy ());
  result.loops = loops_around (each.where.loop);
  for (const cell &read : each.reads)
    result.reads.push_back (finish (read, result));
  (each.guard ? result.may_writes : result.writes)
      .push_back (finish (each.write, result));

  const std::vector<symbol_id> &symbols = m_result.parameters;
  for (const draft_node &step : each.nodes)
    result.nodes.push_back (m_describer.describe (step));
  for (node &step : result.nodes)
    if (step.kind == node_kind::parameter)
      step.index = std::find (symbols.begin (), symbols.end (), step.index)
                   - symbols.begin ();
  result.value = each.value;
  result.guard = each.guard;
  result.line = LOCATION_LINE (each.location);
  m_result.trees.statements.push_back (each.location);
  return result;
}

/* Copies to the SCoP what the check will confirm of its arrays.  */
void
finisher::list_assumptions ()
{
  const std::vector<footprint> &all = m_result.facts.footprints;
  for (const footprint &each : all)
    if (each.array && each.needs_distinct_cells && each.dimensions.size () > 1)
      m_scop.assumed.within_rows.push_back (*each.array);
  for (const auto &[a, b] : m_result.facts.disjoint)
    if (all[a].array && all[b].array)
      m_scop.assumed.disjoint.emplace_back (*all[a].array, *all[b].array);
}

void
finisher::run ()
{
  for (draft &each : m_drafts.statements)
    each.where.runs.domain
        = isl_set_remove_redundancies (each.where.runs.domain.release ());
  list_parameters ();
  for (const draft &each : m_drafts.statements)
    m_scop.statements.push_back (finish (each));
  for (const live_out &each : m_drafts.live_outs)
    m_result.live_outs.push_back ({ each.name, array_index (each.array) });

  m_result.facts = std::move (m_facts);
  for (footprint &each : m_result.facts.footprints)
    if (each.array)
      each.array = m_arrays.count (*each.array) != 0
                       ? std::optional (m_arrays[*each.array])
                       : std::nullopt;
  list_assumptions ();
}

} // namespace

void
finish_model (context &shared, draft_model &drafts, modelled_region &result)
{
  finisher (shared, drafts, result).run ();
}

} // namespace peepx::loops::modelling
