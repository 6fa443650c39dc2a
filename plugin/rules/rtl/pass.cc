// Applies the RTL rules, once registers are allocated and copies propagated.
//
//     slli a5, a0, 2               slli a0, a0, 5
//     li   a1, 7           =>      li   a1, 7
//     slli a0, a5, 3
//
// A window slides over each block.  Unlike GCC's peephole2, it can skip insns
// that have nothing to do with the match, and it knows which bits of each
// register have a known value and which are never read.

#include "rules/evidence.h"
#include "rules/matchers.h"
#include "rules/rtl/motion.h"
#include "rules/rule.h"
#include "support/pass.h"

namespace peepx
{
namespace rules
{

// Applies one rule to the insn at POSITION and those after it, if any fits.
// Partners further off are sought only if some rule matched that first insn.
static bool
rewrite_at (function_flow &flow, std::size_t segment, std::size_t position)
{
  window adjacent (flow, segment, position);
  if (apply_rtl_rule (adjacent))
    return true;
  if (adjacent.wanted_more ())
    for (const partner &p : partners_of (flow.graph[segment].steps, position))
      if (window spread (flow, segment, position, p.position, p.how);
          apply_rtl_rule (spread))
        return true;
  // A premise keeps a value alive for longer, which may cost time.
  if (longest_rtl_match > 1 && optimize_insn_for_size_p ())
    for (rtx premise : flow.premises (segment, position))
      if (window informed (flow, segment, premise, position);
          apply_rtl_rule (informed))
        return true;
  return false;
}

static void
rewrite_segment (function_flow &flow, std::size_t segment)
{
  const std::vector<step> &steps = flow.graph[segment].steps;
  rtl_profile_for_bb (flow.graph[segment].block);
  rewrite_budget budget (steps.size ());
  for (std::size_t position = 0; position < steps.size ();)
    {
      const location_t where = INSN_LOCATION (steps[position].insn);
      if (!rewrite_at (flow, segment, position))
        position++;
      else if (budget.spend (where))
        // The new insns may complete a match that starts earlier.
        position -= std::min (position, longest_rtl_match - 1);
      else
        return;
    }
}

// A target that allocates no registers has none for the rules to reason about.
static unsigned
run_rtl_rules (function *fn, bool is_second_look)
{
  if (longest_rtl_match == 0 || !reload_completed
      || targetm.no_register_allocation)
    return 0;
  function_flow flow (fn);
  flow.is_second_look = is_second_look;
  for (std::size_t segment = 0; segment < flow.graph.size (); segment++)
    rewrite_segment (flow, segment);
  default_rtl_profile ();
  finish_places ();
  if (!flow.has_stale_notes)
    return 0;
  df_note_add_problem ();
  df_analyze ();
  return TODO_df_finish;
}

} // namespace rules

opt_pass *
make_rules_rtl_pass (gcc::context *context)
{
  return make_function_pass (
      context, pass_id::rules, RTL_PASS, "peepx-rules-rtl",
      [] (function *fn) { return rules::run_rtl_rules (fn, false); });
}

// Code that must be fast stays as the scheduler has ordered it.
opt_pass *
make_rules_scheduled_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::rules, RTL_PASS,
                             "peepx-rules-scheduled", [] (function *fn) {
                               return optimize_function_for_size_p (fn)
                                          ? rules::run_rtl_rules (fn, true)
                                          : 0;
                             });
}

} // namespace peepx
