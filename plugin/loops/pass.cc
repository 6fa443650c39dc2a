/* Reorders loop nests in the polyhedral model.

     for (i...)                    if (n is large && c overlaps neither a nor b)
       for (j...)                    the same operations, in a faster order
         for (k...)                else
           c[i][j] += ...            the nest as it was

   detect/ finds sequences of nests without side effects.  model/ describes one
   by sets and affine maps, assuming what ordinary code satisfies.  schedule/
   chooses the new order, check/ tests the assumptions at run time, and
   generate/ writes the code.  A region that fails at any step is tried again in
   smaller pieces, and is not touched until all steps but the last are done. */

#include "loops/check/check.h"
#include "loops/check/version.h"
#include "loops/detect/block-calls.h"
#include "loops/detect/chosen-loads.h"
#include "loops/detect/collapsed-loops.h"
#include "loops/detect/impossible-exits.h"
#include "loops/detect/joined-exits.h"
#include "loops/detect/loop-blocks.h"
#include "loops/detect/reallocation.h"
#include "loops/detect/record-copies.h"
#include "loops/detect/vector-math.h"
#include "loops/generate/buffers.h"
#include "loops/generate/commit.h"
#include "loops/generate/generate.h"
#include "loops/generate/late.h"
#include "loops/schedule/plan.h"
#include "loops/scop/text.h"
#include "loops/target.h"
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

bool
may_reallocate (loop_p loop)
{
  bool found = !reallocation_blocks (loop).empty ();
  for (loop_p inner = loop->inner; inner && !found; inner = inner->next)
    found = may_reallocate (inner);
  return found;
}

/* The last line of the source of LOOP, if it is in the same file as START.  */
int
last_line (loop_p loop, location_t start)
{
  int line = LOCATION_LINE (start);
  for (basic_block bb : blocks_of (loop))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (const gimple *stmt = gsi_stmt (gsi);
          !is_gimple_debug (stmt) && gimple_store_p (stmt)
          && gimple_filename (stmt) == LOCATION_FILE (start))
        line = std::max (line, gimple_lineno (stmt));
  return line;
}

/* NESTS, cut on both sides of the one that holds CULPRIT; if none does, cut
   everywhere.  */
std::vector<std::vector<loop_p>>
split (const std::vector<loop_p> &nests, const gimple *culprit)
{
  basic_block bb = culprit ? gimple_bb (culprit) : nullptr;
  const auto guilty
      = std::find_if (nests.begin (), nests.end (), [bb] (loop_p each) {
          return bb && flow_bb_inside_loop_p (each, bb);
        });
  if (guilty != nests.end ())
    return { { nests.begin (), guilty },
             { *guilty },
             { guilty + 1, nests.end () } };
  std::vector<std::vector<loop_p>> result;
  result.reserve (nests.size ());
  for (loop_p each : nests)
    result.push_back ({ each });
  return result;
}

/* Small sizes run the original loops, whose speed would otherwise depend on
   where the check happens to push them: a short loop that straddles two cache
   lines can lose a third.  Takes effect when FN next becomes current.  */
void
keep_short_loops_whole (function *fn)
{
  if (global_options_set.x_str_align_loops || align_loops.levels[0].log < 4)
    return;
  gcc_options opts = global_options, set = global_options_set;
  opts.x_str_align_loops = "64:32:8";
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (fn->decl)
      = build_optimization_node (&opts, &set);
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

class optimizer
{
public:
  explicit optimizer (function *fn) : m_function (fn) {}

  /* Returns whether any nest was rescheduled.  */
  bool run ()
  {
    split_chosen_loads ();
    visit_inside (loops_for_fn (m_function)->tree_root);
    if (!m_new_code.empty () && commit (m_new_code))
      for (const new_code &each : m_new_code)
        report (each);
    return !m_new_code.empty ();
  }

private:
  /* Optimizes the nests directly or indirectly inside LOOP.  */
  void visit_inside (loop_p loop);
  void visit_sequence (const std::vector<loop_p> &nests);
  std::optional<refusal> optimize_region (const region &candidate);
  void report (location_t where, const refusal &reason) const;
  void report (const new_code &code) const;

  function *m_function;
  /* The headers of loops that only cut a collapsed nest into rectangles.  */
  const std::set<basic_block> m_rectangle_loops
      = unfold_collapsed_loops (m_function);
  joined_exits m_joined_exits;
  block_calls m_block_calls;
  record_copies m_record_copies;
  detector m_detector;
  /* Made on first use: most functions never get that far.  */
  std::optional<isl::context> m_isl;
  std::vector<new_code> m_new_code;
};

void
optimizer::report (location_t where, const refusal &reason) const
{
  if (remarks_wanted ())
    remark_missed (pass_id::loops, m_function->decl, where,
                   "nest left as it is: " + reason.message (),
                   reason.advice ());
}

void
optimizer::report (const new_code &code) const
{
  if (code.versions.empty ())
    return report (code.location, refusal{ cause::too_much_stack });
  const version &best = code.versions.front ();
  change_details details;
  details.schedule = best.summary + "\n" + best.listing;
  details.last_line = code.last_line;
  remark_done (pass_id::loops, m_function->decl, code.location,
               "nest rescheduled: " + best.summary, details);
}

void
optimizer::visit_inside (loop_p loop)
{
  const std::vector<loop_p> siblings = inner_loops (loop);
  if (std::none_of (siblings.begin (), siblings.end (), is_nest))
    return;
  for (const std::vector<loop_p> &nests : m_detector.sequences (siblings))
    visit_sequence (nests);
  for (loop_p each : siblings)
    if (is_nest (each) && m_detector.fault (each))
      {
        report (loop_location (each), *m_detector.fault (each));
        visit_inside (each);
      }
}

void
optimizer::visit_sequence (const std::vector<loop_p> &nests)
{
  if (std::none_of (nests.begin (), nests.end (), is_nest))
    return;
  if (nests.size () == 1 && m_rectangle_loops.count (nests[0]->header) != 0)
    return visit_inside (nests[0]);
  region candidate = region_of (nests);
  candidate.block_stores = m_block_calls.stores ();
  const auto reason = optimize_region (candidate);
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
      for (const std::vector<loop_p> &part : split (nests, reason->statement))
        visit_sequence (part);
      return;
    }
  report (loop_location (nests.front ()), *reason);
  if (reason->why != cause::too_many_regions
      && (reason->why != cause::not_profitable
          || may_reallocate (nests.front ())))
    visit_inside (nests.front ());
}

std::optional<refusal>
optimizer::optimize_region (const region &candidate)
{
  if (long (m_new_code.size ()) >= max_regions.get ())
    return modelling::over_budget (cause::too_many_regions, max_regions);
  auto modelled
      = modelling::build_model (candidate, m_isl ? *m_isl : m_isl.emplace ());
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

  std::vector<plan> plans = { chosen };
  if (chosen.needs_buffers () && buffers_are_pooled ())
    if (auto spare = make_plan (nest.model, environment_for (target, 0));
        std::holds_alternative<plan> (spare))
      plans.push_back (std::get<plan> (std::move (spare)));

  new_code &code = m_new_code.emplace_back ();
  code.location = where;
  code.last_line = last_line (candidate.nests.back (), where);
  m_isl->set_budget (0);
  keep_short_loops_whole (m_function);
  code.first_test = version_region (
      candidate, nest, tests, [&] (edge room, basic_block original) {
        code.versions
            = generate (nest.model, nest.trees, plans, room, original);
      });
  return std::nullopt;
}

unsigned
optimize_loops (function *fn)
{
  if ((!has_nest (fn) && !has_collapsed_loop (fn)) || is_generated (fn->decl))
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
  if (fold_impossible_exits (fn))
    {
      loop_optimizer_finalize ();
      cleanup_tree_cfg ();
      loop_optimizer_init (LOOPS_NORMAL);
    }
  const bool has_unfolded = has_collapsed_loop (fn);
  const bool has_changed = optimizer (fn).run ();
  loop_optimizer_finalize ();
  if (!has_changed && !has_unfolded)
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
  loops::register_late_callbacks ();
  return make_function_pass (context, pass_id::loops, GIMPLE_PASS,
                             "peepx-loops", loops::optimize_loops);
}

} // namespace peepx
