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
#include "loops/generate/commit/callbacks.h"
#include "loops/generate/commit/commit.h"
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

bool
is_nest (const class loop *loop)
{
  return loop->inner != nullptr;
}

/* Whether LOOP or a loop inside it has error blocks, which the model assumes
   never to run.  */
bool
may_reallocate (loop_p loop)
{
  bool found = !error_blocks (loop).empty ();
  for (loop_p inner = loop->inner; inner && !found; inner = inner->next)
    found = may_reallocate (inner);
  return found;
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
  void visit_sequence (const loop_sequence &nests);
  std::optional<refusal> optimize_region (const region &candidate);

  function *m_function;
  const canonical_form &m_form;
  loop_validator m_validator;
  /* Made on first use: most functions never get that far.  */
  std::optional<isl::context> m_isl;
  std::vector<new_code> m_new_code;
};

/* Tries the valid loops directly inside LOOP, and then looks inside the
   others.  */
void
optimizer::visit_inside (loop_p loop)
{
  const std::vector<loop_p> siblings = inner_loops (loop);
  if (std::none_of (siblings.begin (), siblings.end (), is_nest))
    return;
  for (const loop_sequence &nests : find_sequences (siblings, m_validator))
    visit_sequence (nests);
  for (loop_p each : siblings)
    if (is_nest (each) && m_validator.refusal_of (each))
      {
        remark_refusal (loop_location (each), *m_validator.refusal_of (each));
        visit_inside (each);
      }
}

/* Tries NESTS as one region; failing that its parts, and for a single nest the
   loops inside.  A nest with no faster order has no part with one either.  */
void
optimizer::visit_sequence (const loop_sequence &nests)
{
  if (std::none_of (nests.begin (), nests.end (), is_nest))
    return;
  /* A loop over rectangles is not affine, and is no loop of the author's: to
     try it would only give a puzzling remark.  */
  if (nests.size () == 1
      && m_form.rectangle_loops.count (nests[0]->header) != 0)
    return visit_inside (nests[0]);
  const auto reason = optimize_region (region_of (nests));
  if (!reason)
    {
      /* An array that is allocated on the first trip fails the check.  */
      for (loop_p each : nests)
        if (may_reallocate (each))
          visit_inside (each);
      return;
    }
  if (nests.size () > 1)
    {
      if (dump_file)
        fprintf (dump_file, "splitting this sequence: %s\n",
                 reason->message ().c_str ());
      for (const loop_sequence &part :
           split_sequence (nests, reason->statement))
        visit_sequence (part);
      return;
    }
  remark_refusal (loop_location (nests.front ()), *reason);
  if (reason->why != cause::too_many_regions
      && (reason->why != cause::not_profitable
          || may_reallocate (nests.front ())))
    visit_inside (nests.front ());
}

/* Takes CANDIDATE through the stages.  Returns why it was left alone, unless
   that was only because `limit' is used up.  */
std::optional<refusal>
optimizer::optimize_region (const region &candidate)
{
  if (long (m_new_code.size ()) >= max_regions.get ())
    return over_budget (cause::too_many_regions, max_regions);
  auto modelled = modelling::extract_scop (candidate, m_form,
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
  const auto planned
      = make_plan (nest.model, environment_for (target, buffer_bytes ()));
  if (const auto *reason = std::get_if<refusal> (&planned))
    return *reason;
  const plan &chosen = std::get<plan> (planned);
  if (gimple *call = vector_math_around (candidate, nest.model))
    return refusal{ cause::vector_math, call };

  const location_t where = nest.trees.location;
  modelling::test_sequence tests (where);
  if (auto reason = build_check (nest, chosen.worthwhile, tests))
    return reason;
  if (!claim_change (pass_id::loops, m_function->decl, where))
    return std::nullopt;

  /* The region is now committed.  From here on nothing can be refused, so isl
     needs no budget.  */
  m_isl->set_budget (0);
  m_new_code.push_back (generate (candidate, { { nest, tests, chosen } }));
  return std::nullopt;
}

/* The functions that hold our new code come through here too.  They are not
   optimized again.  */
unsigned
optimize_loops (function *fn)
{
  if (!may_have_nest (fn) || is_generated (fn->decl))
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
  return make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                             "peepx-loops", loops::optimize_loops);
}

} // namespace peepx
