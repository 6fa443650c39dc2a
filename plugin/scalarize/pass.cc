/* The scalarizer turns vector values into values that the target has
   registers for.

   Where a target lacks a vector operation, GCC splits the arithmetic but
   keeps the vectors, so that values travel through the stack and unused
   lanes are computed.  This pass splits the values themselves, across PHIs
   too, early enough for the scalar optimizers to see the result:

     sum = PHI <zero, next>             sum0 = PHI <0, next0>
     v = *p;                            v0 = p[0];
     next = sum + v;                    next0 = sum0 + v0;
     ...                                ...
     return next[0];                    return next0;

   Each operation is done lane by lane or packed: on the narrower vectors
   that the target has, or on words that hold several lanes.  The folders,
   each of which includes only those above it, are:

     model/        what a vector is cut into, and what a statement does
     emit/         how scalars and pieces are computed and recombined
     operations/   for each kind of operation, when and how it splits
     plan/         the form of every operation; only reads the function
     prepare/      changes that let more vectors be split
     rewrite/      carries out the plan
     finish/       fits the lanes to the target, after GCC's optimizers

   The main stage runs before GCC's vectorizer and so never sees its work.
   Under scalarize=all, later stages undo that too, and whatever vector
   operations GCC's folding has made anew.  plugin/scalarize.rules says
   where each stage runs.  */

#include "support/pass.h"

#include "scalarize/finish/branch-free.h"
#include "scalarize/finish/saturate.h"
#include "scalarize/finish/source-branches.h"
#include "scalarize/operations/lanewise.h"
#include "scalarize/plan/cost.h"
#include "scalarize/prepare/inlining.h"
#include "scalarize/prepare/subscripts.h"
#include "scalarize/rewrite/rewrite.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx
{

namespace scalarize
{
namespace
{

/* A test that costs functions without vectors next to nothing.  It overlooks
   those that do no more than store constants, which GCC does well.  */
bool
has_vector_values (function *fn)
{
  unsigned i;
  tree value;
  FOR_EACH_SSA_NAME (i, value, fn)
    if (is_vector (value))
      return true;
  FOR_EACH_LOCAL_DECL (fn, i, value)
    if (is_vector (value))
      return true;
  for (value = DECL_ARGUMENTS (fn->decl); value; value = DECL_CHAIN (value))
    if (is_vector (value))
      return true;
  return false;
}

/* Gives each reason once for a source line, and only where the vector would
   have been split.  */
void
report_refusals (function *fn, const plan &steps)
{
  std::set<std::pair<int, std::string_view>> reported;
  for (const step &each : steps.steps)
    {
      if (!each.op.refusal
          || (!options ().scalarize_all && is_native (each.op)))
        continue;
      location_t where = gimple_location (each.op.stmt);
      if (reported.emplace (LOCATION_LINE (where), each.op.refusal).second)
        remark_missed (pass_id::scalarize, fn->decl, where,
                       std::string ("a vector stays whole: ")
                           + each.op.refusal);
    }
}

/* Where the remark for the whole function points.  */
location_t
first_location (const plan &steps)
{
  for (const step &each : steps.steps)
    if (each.split_into
        && LOCATION_LOCUS (gimple_location (each.op.stmt)) != UNKNOWN_LOCATION)
      return gimple_location (each.op.stmt);
  return UNKNOWN_LOCATION;
}

/* As in "split vector operations: 7 into lanes, 2 into words".  */
std::string
describe (const plan &steps)
{
  std::map<std::string, unsigned> counts;
  for (const step &each : steps.steps)
    if (each.split_into == form::lanes)
      counts["lanes"]++;
    else if (each.split_into)
      counts[layout_of_value (each.op.vectors ()[0]).in_vector_registers ()
                 ? "narrower vectors"
                 : "words"]++;
  std::string text = "split vector operations:";
  for (const auto &[pieces_name, count] : counts)
    text += (text.back () == ':' ? " " : ", ") + std::to_string (count)
            + " into " + pieces_name;
  return text;
}

/* What later stages know of a function is kept in its attributes, under names
   that no program can spell.  */
constexpr const char *was_split = "peepx split";
/* Lanes that could share a word are best stored one by one.  */
constexpr const char *stores_narrow_lanes = "peepx narrow lanes";

bool
has_mark (function *fn, const char *mark)
{
  return fn && lookup_attribute (mark, DECL_ATTRIBUTES (fn->decl));
}

void
set_mark (function *fn, const char *mark)
{
  if (!has_mark (fn, mark))
    DECL_ATTRIBUTES (fn->decl) = tree_cons (get_identifier (mark), NULL_TREE,
                                            DECL_ATTRIBUTES (fn->decl));
}

bool
is_narrow_store (const step &each)
{
  if (each.op.kind != operation_kind::store || each.split_into != form::lanes)
    return false;
  return layout_of_value (each.op.operands[0]).lane_bits < BITS_PER_WORD;
}

/* On a target without vectors, all that GCC's block vectorizer can do is to
   pack lanes into words, and it would do that to those stores.  */
void
spare_narrow_stores (void *runs, void *)
{
  if (current_pass->tv_id == TV_TREE_SLP_VECTORIZATION
      && has_mark (cfun, stores_narrow_lanes)
      && !VECTOR_MODE_P (targetm.vectorize.preferred_simd_mode (QImode)))
    *static_cast<bool *> (runs) = false;
}

/* Rewrites FN by STEPS, unless they split nothing or `limit' is used up.
   Returns what the pass manager has to do afterwards.  */
unsigned
carry_out (function *fn, const plan &steps)
{
  location_t where = first_location (steps);
  if (steps.count_split () == 0
      || !claim_change (pass_id::scalarize, fn->decl, where))
    return 0;
  remark_done (pass_id::scalarize, fn->decl, where, describe (steps));
  set_mark (fn, was_split);
  if (std::any_of (steps.steps.begin (), steps.steps.end (), is_narrow_store))
    set_mark (fn, stores_narrow_lanes);
  rewrite (fn, steps);
  return TODO_update_ssa_only_virtuals;
}

unsigned
mark_for_inlining (function *fn)
{
  inline_if_cheaper_than_call (fn);
  return 0;
}

/* The main stage.  Subscripts go first, since that brings their variables
   into SSA form, where the plan can see them.  */
unsigned
split_source_vectors (function *fn)
{
  if (!options ().scalarize_all && !has_vector_values (fn))
    return 0;
  if (select_subscripted_lanes (fn))
    set_mark (fn, was_split);
  plan steps = make_plan (fn);
  report_refusals (fn, steps);
  /* The selects that were made of subscripts could share a location with those
     of the source.  */
  if (!has_mark (fn, was_split))
    note_source_branches (fn, steps);
  return carry_out (fn, steps);
}

/* By default the vectorizer's work stands: it made only what the target
   has.  */
unsigned
split_new_vectors (function *fn)
{
  return options ().scalarize_all ? carry_out (fn, make_plan (fn)) : 0;
}

/* The last stage.  Clamps go first, or their minima would become masks.  */
unsigned
finish_lanes (function *fn)
{
  unsigned todo = split_new_vectors (fn);
  if (!has_mark (fn, was_split))
    return todo;
  if (use_saturating_instructions (fn))
    todo |= TODO_update_ssa_only_virtuals;
  keep_branch_free (fn);
  return todo;
}

/* Called as the front end finishes each function.  */
void
note_function (void *function, void *)
{
  if (function && TREE_CODE (tree (function)) == FUNCTION_DECL)
    keep_if_scalar_form (tree (function));
}

} // namespace
} // namespace scalarize

opt_pass *
make_scalarize_inlining_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::scalarize, GIMPLE_PASS,
                             "peepx-scalarize-inlining",
                             scalarize::mark_for_inlining);
}

opt_pass *
make_scalarize_pass (gcc::context *context)
{
  register_callback (plugin_name, PLUGIN_OVERRIDE_GATE,
                     scalarize::spare_narrow_stores, nullptr);
  register_callback (plugin_name, PLUGIN_FINISH_PARSE_FUNCTION,
                     scalarize::note_function, nullptr);
  return make_function_pass (context, pass_id::scalarize, GIMPLE_PASS,
                             "peepx-scalarize",
                             scalarize::split_source_vectors);
}

opt_pass *
make_scalarize_vectorized_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::scalarize, GIMPLE_PASS,
                             "peepx-scalarize-vectorized",
                             scalarize::split_new_vectors);
}

opt_pass *
make_scalarize_late_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::scalarize, GIMPLE_PASS,
                             "peepx-scalarize-late", scalarize::finish_lanes);
}

} // namespace peepx
