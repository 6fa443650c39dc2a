/* Runs the steps of modelling within their budgets, then names and numbers
   what is left.  */

#include "loops/model/build.h"

#include "loops/detect/loop-blocks.h"
#include "loops/detect/reallocation.h"
#include "loops/model/describe.h"
#include "loops/model/simplify.h"
#include "loops/model/statements.h"

namespace peepx::loops::modelling
{

namespace
{

const tuning max_depth{ "loops-max-depth", 8, 2, 16,
                        "deepest loop nest that is modelled" };
const tuning max_statements{ "loops-max-statements", 32, 1, 1000,
                             "most statements in the model of a region" };
const tuning max_parameters{ "loops-max-parameters", 12, 0, 100,
                             "most parameters in the model of a region" };
const tuning max_operations{ "loops-max-model-operations", 400000, 1,
                             1000000000,
                             "isl operations allowed for modelling a region" };

/* GIMPLE statements and drafts allowed for each statement of the model.  */
constexpr long gimple_per_statement = 100;
constexpr long drafts_per_statement = 4;

/* Turns away what is plainly too big before isl sees any of it.  */
std::optional<refusal>
size_fault (const region &region)
{
  long stores = 0;
  long size = 0;
  for (loop_p nest : region.nests)
    {
      if (nest_height (nest) > max_depth.get ())
        return over_budget (cause::too_deep, max_depth);
      const std::set<basic_block> left_out = reallocation_blocks (nest);
      for (basic_block bb : blocks_of (nest))
        for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
          if (!is_inert (gsi_stmt (gsi)) && left_out.count (bb) == 0)
            {
              size++;
              stores += gimple_store_p (gsi_stmt (gsi));
            }
    }
  if (stores > max_statements.get ()
      || size > gimple_per_statement * max_statements.get ())
    return over_budget (cause::too_many_statements, max_statements);
  return std::nullopt;
}

using piece = std::pair<isl::set, isl::aff>;

std::vector<piece>
pieces_of (const isl::pw_aff &function)
{
  std::vector<piece> result;
  isl_pw_aff_foreach_piece (
      function.get (),
      [] (isl_set *domain, isl_aff *value, void *list) {
        static_cast<std::vector<piece> *> (list)->emplace_back (domain, value);
        return isl_stat_ok;
      },
      &result);
  return result;
}

/* The subscripts of all the accesses of EACH.  */
std::vector<isl::pw_aff *>
subscripts_of (draft &each)
{
  std::vector<isl::pw_aff *> result;
  for (isl::pw_aff &subscript : each.write.subscripts)
    result.push_back (&subscript);
  for (cell &read : each.reads)
    for (isl::pw_aff &subscript : read.subscripts)
      result.push_back (&subscript);
  return result;
}

/* Appends to RESULT a copy of WHOLE for each part of its domain on which all
   subscripts from FIRST on are affine, as those of a clamped border are.  */
void
split_by_pieces (draft whole, size_t first, std::vector<draft> &result)
{
  const std::vector<isl::pw_aff *> subscripts = subscripts_of (whole);
  if (first == subscripts.size ())
    {
      result.push_back (std::move (whole));
      return;
    }
  const std::vector<piece> pieces = pieces_of (*subscripts[first]);
  const isl::set domain = whole.where.runs.domain;
  for (const auto &[part, value] : pieces)
    {
      if (pieces.size () > 1)
        whole.where.runs.domain = isl_set_coalesce (
            isl_set_intersect (domain.copy (), part.copy ()));
      *subscripts[first] = isl_pw_aff_from_aff (value.copy ());
      if (long (result.size ()) <= max_statements.get ()
          && (pieces.size () == 1 || !isl::is_empty (whole.where.runs.domain)))
        split_by_pieces (whole, first + 1, result);
    }
}

/* Whether FN is the body of an OpenMP construct.  */
bool
is_parallel_body (function *fn)
{
  const cgraph_node *node = cgraph_node::get (fn->decl);
  return (node && node->parallelized_function)
         || (DECL_NAME (fn->decl)
             && strstr (IDENTIFIER_POINTER (DECL_NAME (fn->decl)), "._omp_fn"));
}

/* Whether FN shares out work among the threads of a team that called it.  */
bool
has_worksharing (function *fn)
{
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, fn)
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (is_gimple_call (gsi_stmt (gsi)))
        if (tree callee = gimple_call_fndecl (gsi_stmt (gsi));
            callee && DECL_NAME (callee))
          for (const char *sign : { "omp_get_thread_num", "GOMP_loop_" })
            if (strstr (IDENTIFIER_POINTER (DECL_NAME (callee)), sign))
              return true;
  return false;
}

/* Makes the final model out of drafts.  */
class finisher
{
public:
  finisher (analysis &nest, draft_model &drafts, modelled_region &result)
      : m_nest (nest), m_drafts (drafts), m_result (result),
        m_scop (result.model), m_describer (result.model, result.trees)
  {
  }

  void run ();

private:
  bool is_used (symbol_id id) const;
  void list_parameters ();
  unsigned array_index (unsigned draft_index);
  std::vector<unsigned> loops_around (loop_p loop);
  access finish (const cell &place, const statement &owner);
  statement finish (const draft &each);
  void list_assumptions ();
  isl::id numbered (char letter, size_t number) const;

  analysis &m_nest;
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
  return isl_id_alloc (m_nest.ctx (),
                       (letter + std::to_string (number)).c_str (), nullptr);
}

bool
finisher::is_used (symbol_id id) const
{
  isl_id *name = m_nest[id].id.get ();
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

void
finisher::list_parameters ()
{
  isl_space *space = isl_space_params_alloc (m_nest.ctx (), 0);
  for (symbol_id id = 0; id < m_nest.facts ().symbols.size (); id++)
    if (m_nest[id].kind == symbol_kind::parameter && is_used (id))
      {
        m_result.parameters.push_back (id);
        m_scop.parameters.push_back (m_nest[id].id);
        space = isl_space_add_param_id (space, m_nest[id].id.copy ());
      }
  m_scop.assumed.context = isl_set_universe (space);
  for (unsigned i = 0; i < m_result.parameters.size (); i++)
    if (m_nest[m_result.parameters[i]].least == 0)
      m_scop.assumed.context = isl_set_lower_bound_si (
          m_scop.assumed.context.release (), isl_dim_param, i, 0);
}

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

std::vector<unsigned>
finisher::loops_around (loop_p loop)
{
  if (m_nest.depth (loop) == 0)
    return {};
  std::vector<unsigned> result = loops_around (loop_outer (loop));
  const auto [known, is_new] = m_loops.try_emplace (loop->num, m_loops.size ());
  if (is_new)
    m_scop.loops.push_back (
        { m_nest.model_of (loop).direction<0, loop->safelen> 0 });
  result.push_back (known->second);
  return result;
}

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

  m_result.facts = std::move (m_nest.facts ());
  for (footprint &each : m_result.facts.footprints)
    if (each.array)
      each.array = m_arrays.count (*each.array) != 0
                       ? std::optional (m_arrays[*each.array])
                       : std::nullopt;
  list_assumptions ();
}

std::optional<refusal>
draft_region (analysis &nest, draft_model &drafts)
{
  memory_model memory (nest, drafts);
  scalar_model scalars (nest, memory, drafts);
  if (!nest.model_control () || !scalars.find_needs () || !memory.form_arrays ()
      || !memory.find_conflicts ())
    return nest.failure ();
  for (gcall *call : scalars.errno_calls ())
    if (errno_set_by (call) != errno_set_by (scalars.errno_calls ().front ())
        || memory.may_touch_errno ())
      return refusal{ cause::errno_call, call };
  for (const assumption &each : nest.facts ().assumptions)
    if (each.excluded && isl::is_subset (nest.facts ().ranges, each.excluded))
      return refusal{ cause::never_valid };

  scalars.form_temporaries ();
  if (!statement_drafter (nest, memory, scalars, drafts)
           .draft_all (drafts_per_statement * max_statements.get ()))
    return nest.failure ();
  simplify (nest, drafts);

  for (draft &whole : std::exchange (drafts.statements, {}))
    split_by_pieces (std::move (whole), 0, drafts.statements);
  if (drafts.statements.empty ())
    return refusal{ cause::no_effect };
  if (long (drafts.statements.size ()) > max_statements.get ())
    return refusal{ cause::too_many_statements };
  return std::nullopt;
}

} // namespace

refusal
over_budget (cause why, const tuning &limit)
{
  return { why, nullptr,
           std::string (limit.name) + "=" + std::to_string (limit.get ()) };
}

or_refusal<modelled_region>
build_model (const region &region, const isl::context &isl)
{
  if (auto fault = size_fault (region))
    return *fault;

  isl.set_budget (max_operations.get ());
  modelled_region result;
  std::optional<refusal> fault;
  std::set<const gimple *> data_tests;
  for (size_t known = SIZE_MAX; known != data_tests.size () && !isl.failed ();)
    {
      known = data_tests.size ();
      analysis nest (region, isl, data_tests);
      draft_model drafts;
      fault = draft_region (nest, drafts);
      if (!fault && !isl.failed ())
        finisher (nest, drafts, result).run ();
    }
  if (isl.failed ())
    return over_budget (cause::too_many_operations, max_operations);
  if (fault)
    return fault->why == cause::too_many_statements
               ? over_budget (fault->why, max_statements)
               : *fault;
  if (long (result.parameters.size ()) > max_parameters.get ())
    return over_budget (cause::too_many_parameters, max_parameters);

  result.model.isl = &isl;
  result.model.assumed.magnitude = analysis::magnitude ();
  result.model.rules = current_semantics ();
  result.model.rules.is_in_parallel_region
      = options ().parallel
        && (is_parallel_body (cfun) || has_worksharing (cfun));
  scop_trees &trees = result.trees;
  trees.location = loop_location (region.nests.front ());
  result.model.line = LOCATION_LINE (trees.location);
  for (location_t &each : trees.statements)
    if (LOCATION_LOCUS (each) == UNKNOWN_LOCATION)
      each = trees.location;
  return result;
}

} // namespace peepx::loops::modelling
