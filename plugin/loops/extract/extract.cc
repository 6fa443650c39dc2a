#include "loops/extract/extract.h"

#include "loops/extract/describe.h"
#include "loops/extract/domains/branches.h"
#include "loops/extract/finish.h"
#include "loops/extract/idioms/idioms.h"
#include "loops/extract/statements/pieces.h"
#include "loops/extract/statements/simplify.h"
#include "loops/extract/statements/statements.h"
#include "loops/query/error-blocks.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"
#include "support/options.h"

namespace peepx::loops::modelling
{

namespace
{

const tuning max_depth{ "loops-max-depth", 8, 2, 16,
                        "deepest loop nest that is modelled" };
const tuning max_statements{ "loops-max-statements", 32, 1, 1000,
                             "most statements in the model of a region" };
const tuning max_parameters{ "loops-max-parameters", 20, 0, 100,
                             "most parameters in the model of a region" };
const tuning max_operations{ "loops-max-model-operations", 400000, 1,
                             1000000000,
                             "isl operations allowed for modelling a region" };

/* GIMPLE statements and drafts allowed for each statement of the model.  */
constexpr long gimple_per_statement = 100;
constexpr long drafts_per_statement = 4;

/* Turns away what is plainly too big before isl sees any of it.  The budget on
   isl bounds the rest.  */
std::optional<refusal>
size_refusal (const region &region)
{
  long stores = 0;
  long size = 0;
  for (loop_p nest : region.nests)
    {
      if (nest_height (nest) > max_depth.get ())
        return over_budget (cause::too_deep, max_depth);
      const std::set<basic_block> never_run = error_blocks (nest);
      for (basic_block bb : blocks_of (nest))
        for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
          if (!is_ignorable (gsi_stmt (gsi)) && never_run.count (bb) == 0)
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

/* The model has no reads for a pure function, so the region must write nothing
   that one may read.  Returns the first call for which that is not known.  */
gcall *
dependent_call (const region_graph &graph)
{
  std::vector<gcall *> calls;
  std::vector<const gimple *> writers;
  for (basic_block bb : graph.blocks ())
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (auto *call = dyn_cast<gcall *> (gsi_stmt (gsi));
          call && gimple_vuse (call) && is_opaque_call (call))
        calls.push_back (call);
      else if (gimple_vdef (gsi_stmt (gsi)))
        writers.push_back (gsi_stmt (gsi));
  for (gcall *call : calls)
    for (const gimple *writer : writers)
      if (!gimple_store_p (writer) || may_read (call, writer))
        return call;
  return nullptr;
}

/* Runs the steps of extraction on SHARED, and leaves the statements in DRAFTS.
   See find_domains for DATA_TESTS.  */
std::optional<refusal>
draft_region (context &shared, const canonical_form &form,
              const usual_values &guessed, std::set<const gimple *> &data_tests,
              draft_model &drafts)
{
  idiom_list idioms;
  integer_analysis values (shared, idioms);
  idioms = make_idioms ({ shared, values, form, guessed });
  memory_model memory (shared, values, drafts);
  scalar_model scalars (shared, values, memory, drafts);
  if (!find_domains (shared, values, values.conditions (), data_tests)
      || !scalars.find_needs () || !memory.form_arrays ())
    return shared.refusals.latest;
  const std::vector<array_use> uses = memory.uses ();
  for (const auto &each : idioms)
    if (!each->confirm (uses))
      return shared.refusals.latest;
  if (!memory.find_conflicts ())
    return shared.refusals.latest;

  /* Calls may change places only if nothing can tell from errno.  */
  for (gcall *call : scalars.errno_calls ())
    if (errno_set_by (call) != errno_set_by (scalars.errno_calls ().front ())
        || memory.may_touch_errno ())
      return refusal{ cause::errno_call, call };
  if (shared.assumptions.is_contradictory ())
    return refusal{ cause::never_valid };

  scalars.form_temporaries ();
  if (!statement_drafter (shared, memory, scalars, drafts)
           .draft_all (drafts_per_statement * max_statements.get ()))
    return shared.refusals.latest;
  simplify (shared, drafts);

  if (!split_by_pieces (shared, drafts))
    return refusal{ cause::too_many_borders };
  if (drafts.statements.empty ())
    return refusal{ cause::no_effect };
  if (long (drafts.statements.size ()) > max_statements.get ())
    return refusal{ cause::too_many_statements };
  return std::nullopt;
}

} // namespace

or_refusal<guesses>
survey (const region &region)
{
  if (auto reason = size_refusal (region))
    return *reason;
  const auto graph = region_graph::of (region);
  if (!graph)
    return refusal{ cause::irreducible };
  if (gcall *call = dependent_call (*graph))
    return refusal{ cause::reading_call, call };
  const sketch whole (*graph);
  if (!options ().stress && !options ().parallel && region.nests.size () == 1
      && is_plain_stream (*graph, whole))
    return refusal{ cause::not_profitable, nullptr,
                    "it already goes through each array once, in order" };
  guesses result = guess_values (whole);
  result.in_place = in_place_pointers (*graph, whole);
  return result;
}

or_refusal<modelled_region>
extract_scop (const region &region, const canonical_form &form,
              const usual_values &guessed, const isl::context &isl)
{
  const auto graph = region_graph::of (region);
  isl.set_budget (max_operations.get ());
  modelled_region result;
  std::optional<refusal> reason;
  std::set<const gimple *> data_tests;
  /* An attempt that finds more tests on data is thrown away, with all that it
     assumed.  The set only grows, so this ends.  */
  for (size_t known = SIZE_MAX; known != data_tests.size () && !isl.failed ();)
    {
      known = data_tests.size ();
      context shared (*graph, isl);
      draft_model drafts;
      reason = draft_region (shared, form, guessed, data_tests, drafts);
      if (!reason && !isl.failed ())
        finish_model (shared, drafts, result);
    }
  if (isl.failed ())
    return over_budget (cause::too_many_operations, max_operations);
  if (reason)
    return reason->why == cause::too_many_statements
               ? over_budget (reason->why, max_statements)
               : *reason;
  if (long (result.parameters.size ()) > max_parameters.get ())
    return over_budget (cause::too_many_parameters, max_parameters);

  result.model.isl = &isl;
  result.model.assumed.magnitude = magnitude ();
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
