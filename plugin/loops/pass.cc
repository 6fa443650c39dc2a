/* Reorders loop nests in the polyhedral model.

     for (i...)                    if (n is large && c overlaps neither a nor b)
       for (j...)                    the same operations, in a faster order
         for (k...)                else
           c[i][j] += ...            the nest as it was

   Data moves one way, through a folder for each stage:

     canonicalize/   rewrites the function into forms that can be modelled
     detect/         finds regions: sequences of nests without side effects
     extract/        describes a region as a SCoP (scop/), assuming what
                     ordinary code satisfies
     schedule/       chooses the new order
     check/          builds the run-time tests of those assumptions
     generate/       writes the new code

   A region that is refused at any stage is tried again in smaller parts.  After
   the first stage, nothing changes the function until a region has passed all
   but the last; then its tests and its new code are committed together.  */

#include "loops/canonicalize/canonicalize.h"
#include "loops/check/check.h"
#include "loops/detect/region.h"
#include "loops/extract/extract.h"
#include "loops/extract/survey/neighbours.h"
#include "loops/extract/survey/single-loops.h"
#include "loops/generate/commit/callbacks.h"
#include "loops/generate/commit/commit.h"
#include "loops/generate/commit/late-check.h"
#include "loops/generate/function/declaration.h"
#include "loops/generate/generate.h"
#include "loops/generate/memory/limits.h"
#include "loops/query/error-blocks.h"
#include "loops/query/loop-tree.h"
#include "loops/remarks.h"
#include "loops/schedule/plan.h"
#include "loops/scop/text.h"
#include "loops/target.h"
#include "loops/vector-math.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"
#include "support/self-contained.h"

namespace peepx
{
namespace loops
{
namespace
{

/* Each costs a pass over the function, here and in many of GCC's passes.  */
const tuning max_regions{ "loops-max-regions", 128, 0, 1000000,
                          "most regions of one function that are rescheduled" };

const tuning max_versions{
  "loops-max-versions", 4, 0, 4,
  "most versions of a region for guessed strides and windows"
};

bool
is_nest (const class loop *loop)
{
  return loop->inner != nullptr;
}

/* Turns -Wstrict-overflow off until the current function has been compiled.
   Later passes would report what they assume of the counters and tests that we
   add, mostly against the function as a whole, so no mark on a statement can
   stop them.  Meanwhile the level is kept as its negative.  */
void
mute_overflow_warnings ()
{
  warn_strict_overflow = -std::abs (warn_strict_overflow);
}

void
restore_overflow_warnings (void *, void *)
{
  warn_strict_overflow = std::abs (warn_strict_overflow);
}

/* A model of a region that has passed every stage but the last.  */
struct checked_model
{
  checked_model (modelling::modelled_region &&from, plan &&best)
      : modelled (std::move (from)), chosen (std::move (best)),
        tests (modelled.trees.location)
  {
  }

  modelling::modelled_region modelled;
  plan chosen;
  modelling::test_sequence tests;
};

/* The versions of one region, in the order in which the program tries them.  */
using version_list = std::vector<std::unique_ptr<checked_model>>;

/* Searches one function for the largest regions that can be rescheduled, from
   the outermost loops inward.  */
class optimizer
{
public:
  optimizer (function *fn, const canonical_form &form)
      : m_function (fn), m_form (form)
  {
  }

  /* Returns whether any nest was rescheduled.  */
  bool run ()
  {
    visit_inside (loops_for_fn (m_function)->tree_root);
    if (!m_new_code.empty () && commit (m_new_code))
      for (const new_code &each : m_new_code)
        remark_outcome (each);
    return !m_new_code.empty ();
  }

private:
  /* Optimizes the nests directly or indirectly inside LOOP.  */
  void visit_inside (loop_p loop);
  void visit_group (const loop_sequence &nests);
  void visit_nest (loop_p nest);
  void visit_fallback (loop_p loop);
  std::optional<refusal> optimize_region (const region &candidate);
  or_refusal<version_list> make_versions (const region &candidate);
  std::optional<refusal> add_version (const region &candidate,
                                      const modelling::usual_values &guessed,
                                      version_list &versions);

  function *m_function;
  const canonical_form &m_form;
  loop_validator m_validator;
  /* Made on first use: most functions never get that far.  */
  std::optional<isl::context> m_isl;
  std::vector<new_code> m_new_code;
  /* The check of the latest of those compares arrays.  */
  bool m_tests_overlap = false;
};

/* Tries the valid loops directly inside LOOP, and then looks inside the
   others.  */
void
optimizer::visit_inside (loop_p loop)
{
  const std::vector<loop_p> siblings = inner_loops (loop);
  for (const loop_sequence &nests : find_sequences (siblings, m_validator))
    for (const loop_sequence &group : modelling::group_by_streams (nests))
      visit_group (group);
  for (loop_p each : siblings)
    if (is_nest (each) && m_validator.refusal_of (each))
      {
        remark_refusal (each, *m_validator.refusal_of (each));
        visit_inside (each);
      }
}

/* Tries to fuse NESTS.  Each also gets code of its own, unless the joint code
   runs whatever the pointers are.  */
void
optimizer::visit_group (const loop_sequence &nests)
{
  const auto reason = nests.size () > 1
                          ? optimize_region (region_of (nests))
                          : std::optional (refusal{ cause::not_profitable });
  if (reason && reason->statement)
    {
      for (const loop_sequence &part :
           split_sequence (nests, reason->statement))
        for (const loop_sequence &group : modelling::group_by_streams (part))
          visit_group (group);
      return;
    }
  const bool may_not_run = reason || m_tests_overlap;
  for (loop_p each : nests)
    if (may_not_run || may_reallocate (each))
      visit_nest (each);
}

/* Tries NEST, and failing that the loops inside.  A nest with no faster order
   has no part with one either.  */
void
optimizer::visit_nest (loop_p nest)
{
  /* Nobody expects a single loop to be reordered, so a refusal is no news.  */
  if (!is_nest (nest))
    {
      if (modelling::is_choosing_loop (nest))
        optimize_region (region_of ({ nest }));
      return;
    }
  /* A loop over rectangles is not affine, and is no loop of the author's: to
     try it would only give a puzzling remark.  */
  if (m_form.rectangle_loops.count (nest->header) != 0)
    return visit_inside (nest);
  const auto reason = optimize_region (region_of ({ nest }));
  if (reason)
    remark_refusal (nest, *reason);
  if (reason && reason->why == cause::too_many_regions)
    return;
  /* An array that is allocated on the first trip fails the check.  */
  if ((reason && reason->why != cause::not_profitable) || may_reallocate (nest))
    visit_inside (nest);
  else if (!reason && m_tests_overlap)
    visit_fallback (nest);
}

/* LOOP has new code, which an alias in any of its nests keeps from running.
   Gives those with the most to gain their own as well.  */
void
optimizer::visit_fallback (loop_p loop)
{
  const std::vector<loop_p> inside = inner_loops (loop);
  if (std::count_if (inside.begin (), inside.end (), is_nest) > 1)
    for (loop_p each : inside)
      if (modelling::reuses_every_cell (each))
        visit_nest (each);
}

/* Takes CANDIDATE, with the values GUESSED, through all stages but the last,
   and appends the result to VERSIONS.  Returns why there is none.  */
std::optional<refusal>
optimizer::add_version (const region &candidate,
                        const modelling::usual_values &guessed,
                        version_list &versions)
{
  auto modelled = modelling::extract_scop (candidate, m_form, guessed,
                                           m_isl ? *m_isl : m_isl.emplace ());
  if (const auto *reason = std::get_if<refusal> (&modelled))
    return *reason;
  auto &nest = std::get<modelling::modelled_region> (modelled);
  if (dump_file)
    {
      m_isl->set_budget (0);
      fprintf (dump_file, "\n%s", to_text (nest.model).c_str ());
      dump_preconditions (dump_file, nest);
    }

  const gcc_machine target (nest.trees);
  auto planned
      = make_plan (nest.model, environment_for (target, buffer_bytes ()));
  if (const auto *reason = std::get_if<refusal> (&planned))
    return *reason;
  if (candidate.nests.size () > 1 && !std::get<plan> (planned).is_fusion)
    return refusal{ cause::not_profitable };
  if (gimple *call = vector_math_around (candidate, nest.model))
    return refusal{ cause::vector_math, call };

  auto fresh = std::make_unique<checked_model> (
      std::move (nest), std::get<plan> (std::move (planned)));
  if (auto reason
      = build_check (fresh->modelled, fresh->chosen.worthwhile, fresh->tests))
    return reason;
  versions.push_back (std::move (fresh));
  return std::nullopt;
}

/* A fault other than the lack of a gain is one that the other guesses would
   meet too.  */
or_refusal<version_list>
optimizer::make_versions (const region &candidate)
{
  const auto surveyed = modelling::survey (candidate);
  if (const auto *reason = std::get_if<refusal> (&surveyed))
    return *reason;
  const auto &likely = std::get<modelling::guesses> (surveyed);
  version_list versions;
  std::optional<refusal> reason;
  for (long i = 0;
       i < std::min<long> (likely.versions.size (), max_versions.get ())
       && (!reason || reason->why == cause::not_profitable);
       i++)
    reason = add_version (candidate, likely.versions[i], versions);
  if (likely.is_general_model_useful || max_versions.get () == 0)
    reason = add_version (candidate, {}, versions);
  if (versions.empty () && reason->why == cause::not_profitable
      && !likely.unit_increments.numbers.empty () && max_versions.get () > 0)
    add_version (candidate, likely.unit_increments, versions);
  if (versions.empty ())
    return *reason;
  if (versions.size () == 1 && likely.in_place && max_versions.get () > 0
      && !versions[0]->modelled.model.assumed.disjoint.empty ())
    add_version (candidate, { {}, likely.in_place }, versions);
  return versions;
}

/* Takes CANDIDATE through the stages.  Returns why it was left alone, unless
   that was only because `limit' is used up.  */
std::optional<refusal>
optimizer::optimize_region (const region &candidate)
{
  if (long (m_new_code.size ()) >= max_regions.get ())
    return over_budget (cause::too_many_regions, max_regions);
  const auto made = make_versions (candidate);
  if (const auto *reason = std::get_if<refusal> (&made))
    return *reason;
  const auto &versions = std::get<version_list> (made);
  m_tests_overlap = false;
  if (!claim_change (pass_id::loops, m_function->decl,
                     versions.front ()->modelled.trees.location))
    return std::nullopt;

  /* The region is now committed.  From here on nothing can be refused, so isl
     needs no budget.  */
  m_isl->set_budget (0);
  std::vector<alternative> alternatives;
  for (const auto &each : versions)
    {
      alternatives.push_back ({ each->modelled, each->tests, each->chosen });
      m_tests_overlap |= !each->modelled.model.assumed.disjoint.empty ();
    }
  m_new_code.push_back (generate (candidate, alternatives));
  return std::nullopt;
}

/* The functions that hold our new code come through here too.  They are not
   optimized again.  */
unsigned
optimize_loops (function *fn)
{
  if (is_generated (fn->decl)
      || !(may_have_nest (fn) || modelling::may_have_choosing_loop (fn)))
    return 0;
  /* The new loops would be a function of their own.  */
  if (const char *reason = why_self_contained (fn->decl))
    {
      remark_missed (pass_id::loops, fn->decl, UNKNOWN_LOCATION,
                     std::string ("function left alone: ") + reason);
      return 0;
    }

  mute_overflow_warnings ();
  loop_optimizer_init (LOOPS_NORMAL);
  const canonical_form form = canonicalize ();
  const bool has_changed = optimizer (fn, form).run ();
  restore (form);
  loop_optimizer_finalize ();
  if (!has_changed && form.rectangle_loops.empty ())
    restore_overflow_warnings (nullptr, nullptr);
  return TODO_cleanup_cfg | (has_changed ? TODO_rebuild_alias : 0);
}

} // namespace
} // namespace loops

opt_pass *
make_loops_pass (gcc::context *context)
{
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END,
                     loops::restore_overflow_warnings, nullptr);
  loops::register_generator_callbacks ();
  opt_pass *pass = make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                                       "peepx-loops", loops::optimize_loops);
  loops::register_late_check (pass);
  return pass;
}

} // namespace peepx
