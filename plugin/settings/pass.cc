/* GCC's flags at -Os and -Oz are those of -O2 less a few, and some that remain
   make code larger.  This pass changes them, for each function:

     f:  push {r4-r7, lr}                   f:  push {r4, lr}
         movs r5, #10           =>          loop:
         ldr  r6, =table                        movs r1, #10
     loop:                                      ldr  r0, =table
         mov  r1, r5                            bl   put
         mov  r0, r6
         bl   put                           (-fno-move-loop-invariants)

   Some flags pay on most code, and are changed by default.  With `effort', a
   search finds the flags for each function, and which calls to inline.

     table.h      the flags, and the defaults for each target
     override.h   puts them into force
     proofs.h     finds the functions that need GCC's full strength
     literals.h   drops the padding between strings
     inlining.h   overrules the inliner
     outcome.h    reads what a trial made of each function
     search.h     finds a plan

   This file carries the plan out.  */

#include "support/gcc.h"

#include "settings/inlining.h"
#include "settings/literals.h"
#include "settings/override.h"
#include "settings/proofs.h"
#include "settings/search.h"
#include "support/measured-copy.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"

namespace peepx::settings
{
namespace
{

constexpr pass_id this_pass = pass_id::settings;
constexpr long trials_per_effort = 10;

const tuning effort{ "effort", 0, 0, 9,
                     "search for smaller code at -Os and -Oz; each step "
                     "compiles the unit up to 10 more times" };

struct unit_state
{
  plan planned;
  /* Whether the defaults are on.  They count as one change, and this is unset
     until it is claimed.  */
  std::optional<bool> has_defaults;
  /* By DECL_UID, the rows of the functions that await expansion.  */
  std::unordered_map<unsigned, row_set> chosen;
  std::optional<overridden_flags> in_force;
  const opt_pass *reporting_pass = nullptr;
};

/* GCC's callbacks and four of its passes share this.  */
unit_state &state = *new unit_state;

bool
is_on_anywhere ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (pass_enabled (this_pass, node->decl))
      return true;
  return false;
}

void
remark_on_search (const search_result &found)
{
  const remark_scope scope (*state.reporting_pass);
  if (dump_file)
    fputs (found.log.c_str (), dump_file);
  if (!found.measured)
    remark_missed (this_pass, NULL_TREE, UNKNOWN_LOCATION,
                   "no search, since the unit could not be measured",
                   "it needs sh, size, nm and readelf");
}

/* This comes before the trials of a report, which so inherit its plan.  */
void
make_plan (void *, void *)
{
  /* The link would compile a fat object's choices anew, unmeasured.  */
  if (!effort.get () || !can_measure_copies () || flag_generate_lto
      || !is_on_anywhere ())
    return;
  const search_result found
      = search_for_plan (trials_per_effort * effort.get ());
  state.planned = found.best;
  if (!in_measured_copy ())
    return remark_on_search (found);
  /* So that the plan stays the same while peepx-bisect varies this.  */
  lift_limit ();
  disable_passes (state.planned.passes_off);
}

void
impose_planned_calls ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (const auto planned = state.planned.calls.find (name_of (node->decl));
        planned != state.planned.calls.end ()
        && pass_enabled (this_pass, node->decl)
        && claim_change (this_pass, node->decl, UNKNOWN_LOCATION))
      {
        impose_choice (node, planned->second);
        remark_done (this_pass, node->decl, UNKNOWN_LOCATION,
                     planned->second == call_choice::call
                         ? "kept out of line"
                         : "inlined into its callers");
      }
}

void
drop_planned_passes ()
{
  for (size_t i = 0; i < pass_names.size (); i++)
    if (state.planned.passes_off[i]
        && !contains (options ().disabled, this_pass)
        && claim_change (this_pass, NULL_TREE, UNKNOWN_LOCATION))
      {
        disable_passes (pass_set ().set (i));
        remark_done (this_pass, NULL_TREE, UNKNOWN_LOCATION,
                     std::string ("the unit is smaller without ")
                         + pass_names[i]);
      }
}

class unit_pass : public simple_ipa_opt_pass
{
public:
  explicit unit_pass (gcc::context *context)
      : simple_ipa_opt_pass (
          describe_pass (SIMPLE_IPA_PASS, "peepx-settings-unit", 0), context)
  {
  }

  unsigned execute (function *) override
  {
    review_literals ();
    if (!state.planned.calls.empty ())
      impose_planned_calls ();
    drop_planned_passes ();
    return 0;
  }
};

row_set
rows_to_avoid (function *fn)
{
  return needs_all_proofs (fn) ? default_rows () & weakening_rows ()
                               : row_set ();
}

row_set
claim_defaults (tree fndecl)
{
  const row_set rows = open_rows (default_rows ());
  if (rows.any () && !state.has_defaults)
    {
      state.has_defaults = claim_change (this_pass, fndecl, UNKNOWN_LOCATION);
      if (*state.has_defaults)
        remark_done (this_pass, fndecl, UNKNOWN_LOCATION,
                     "the unit is compiled with " + flags_of (rows));
    }
  return state.has_defaults == true ? rows : row_set ();
}

row_set
choose_rows_for (function *fn)
{
  tree fndecl = fn->decl;
  const row_set defaults = claim_defaults (fndecl) & ~rows_to_avoid (fn);
  const auto planned = state.planned.flipped.find (name_of (fndecl));
  if (planned == state.planned.flipped.end ())
    return defaults;
  const row_set rows = defaults ^ open_rows (planned->second & allowed_rows ());
  if (rows == defaults || !claim_change (this_pass, fndecl, UNKNOWN_LOCATION))
    return defaults;
  remark_done (this_pass, fndecl, UNKNOWN_LOCATION,
               "compiled with "
                   + (rows.any () ? flags_of (rows) : "GCC's own flags"));
  return rows;
}

unsigned
start_optimizing (function *fn)
{
  if (!is_sealed (fn->decl))
    state.in_force.emplace (state.chosen[DECL_UID (fn->decl)]
                            = choose_rows_for (fn));
  return 0;
}

/* The fields of aggregates have just become variables of their own.  */
unsigned
review_rows (function *fn)
{
  if (const auto chosen = state.chosen.find (DECL_UID (fn->decl));
      chosen != state.chosen.end ())
    state.in_force.emplace (chosen->second &= ~rows_to_avoid (fn));
  return 0;
}

unsigned
stop_optimizing (function *)
{
  state.in_force.reset ();
  return 0;
}

/* GCC has no event for the start of expansion, only one for every pass.  */
void
start_expansion (void *event, void *)
{
  const auto *pass = static_cast<opt_pass *> (event);
  if (pass->type != RTL_PASS || strcmp (pass->name, "expand") != 0)
    return;
  state.in_force.reset ();
  tree fndecl = current_function_decl;
  if (const auto chosen = state.chosen.extract (DECL_UID (fndecl)))
    state.in_force.emplace (chosen.mapped ());
  else if (is_sealed (fndecl))
    note_sealed_function (name_of (fndecl));
  /* A body that outline-late has made.  */
  else if (state.has_defaults == true && pass_enabled (this_pass, fndecl))
    state.in_force.emplace (open_rows (default_rows ()));
}

} // namespace
} // namespace peepx::settings

namespace peepx
{

/* settings.rules says where these go among GCC's passes.  */

opt_pass *
make_settings_unit_pass (gcc::context *context)
{
  using namespace settings;
  register_callback (
      plugin_name, PLUGIN_START_UNIT, [] (void *, void *) { pack_literals (); },
      nullptr);
  register_callback (plugin_name, PLUGIN_ALL_IPA_PASSES_START, make_plan,
                     nullptr);
  register_callback (
      plugin_name, PLUGIN_ALL_IPA_PASSES_END,
      [] (void *, void *) { place_with_callers (state.planned); }, nullptr);
  opt_pass *pass = new unit_pass (context);
  state.reporting_pass = pass;
  return pass;
}

opt_pass *
make_settings_start_pass (gcc::context *context)
{
  using namespace settings;
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, start_expansion,
                     nullptr);
  register_callback (
      plugin_name, PLUGIN_ALL_PASSES_END,
      [] (void *, void *) { state.in_force.reset (); }, nullptr);
  return make_function_pass (context, this_pass, GIMPLE_PASS, "peepx-settings",
                             start_optimizing);
}

opt_pass *
make_settings_review_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::settings, GIMPLE_PASS,
                             "peepx-settings-review", settings::review_rows);
}

opt_pass *
make_settings_pause_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::settings, GIMPLE_PASS,
                             "peepx-settings-pause", settings::stop_optimizing);
}

} // namespace peepx
