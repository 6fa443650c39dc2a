#include "loops/generate/generate.h"

#include "loops/generate/memory/limits.h"
#include "loops/generate/memory/pool.h"
#include "loops/generate/memory/spills.h"
#include "loops/generate/requirements.h"
#include "loops/generate/steps.h"
#include "loops/generate/versioning.h"
#include "loops/query/loop-tree.h"
#include "loops/words/conditions.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

/* What the run-time check has computed, as values of the current function.  */
bindings
bindings_of (const scop &scop, const scop_trees &trees, const plan &plan)
{
  bindings known;
  known.symbols.resize (plan.symbol_count);
  for (unsigned p = 0; p < scop.parameters.size (); p++)
    known.symbols[coordinate_symbols + p] = trees.parameters[p];
  known.temporaries.resize (scop.arrays.size ());
  for (const array_trees &array : trees.arrays)
    {
      known.bases.push_back (array.base);
      known.strides.push_back (array.strides);
    }
  known.invariants = trees.invariants;
  return known;
}

/* Writes the functions that run PLAN, and notes them in RESULT.  Returns a call
   that is in no block yet.  If it has a value, that says whether it ran.  */
gcall *
write_functions (const scop &scop, const scop_trees &trees, const plan &plan,
                 version &result)
{
  bindings known = bindings_of (scop, trees, plan);
  std::vector<tree *> inputs = known.to_pass ();
  auto_vec<tree> arguments;
  std::vector<tree> types;
  for (tree *input : inputs)
    {
      /* A pointer to an array of run-time size has a type that belongs to the
         caller.  */
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (*input));
      types.push_back (POINTER_TYPE_P (type) ? ptr_type_node : type);
      arguments.safe_push (unshare_expr (*input));
    }

  const bool needs_slot = plan.needs_buffers () && buffers_are_pooled ();
  const bool may_decline = needs_slot || has_requirements (plan.steps);
  function_builder out ("loops",
                        may_decline ? boolean_type_node : void_type_node, types,
                        trees.location);
  /* From here on, KNOWN speaks of the new function.  */
  for (unsigned at = 0; at < inputs.size (); at++)
    *inputs[at] = out.parameter (at);
  auto write_body = [&] (tree slot) {
    function_context context (scop, trees, plan, out, known, slot,
                              result.thread_functions);
    write_steps (context, plan.steps);
  };
  function_context early (scop, trees, plan, out, known, NULL_TREE,
                          result.thread_functions);
  tree has_run = out.variable (boolean_type_node);
  out.store (has_run, boolean_false_node);
  out.branch (meets_requirements (early, plan.steps), [&] {
    if (!needs_slot)
      write_body (NULL_TREE);
    out.store (has_run, needs_slot ? with_slot (out, NULL_TREE, write_body)
                                   : boolean_true_node);
  });
  result.function = out.finish (may_decline ? out.assign (has_run) : NULL_TREE);

  gcall *call = gimple_build_call_vec (result.function, arguments);
  if (may_decline)
    gimple_call_set_lhs (call, make_ssa_name (boolean_type_node));
  return call;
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

bool
tests_sizes (const versioned_region &blocks)
{
  return std::any_of (blocks.failures ().begin (), blocks.failures ().end (),
                      [] (const versioned_region::failure &each) {
                        return each.second.what
                               == modelling::requirement::kind::sizes;
                      });
}

/* Tells GCC that CALL keeps no pointer.  It would otherwise fear for a local
   array at each store through an unknown pointer, in all of the function.  The
   call may copy pointers between arrays, which GCC must still learn from the
   original nest.  So that has to stay, as it does behind a test of sizes, and
   all results must be in memory.  */
void
keep_arrays_private (gcall *call)
{
  std::string effects = ". ";
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    effects
        += POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, i))) ? "w " : ". ";
  tree text = build_string (effects.size (), effects.c_str ());
  gimple_call_set_fntype (
      call, build_type_attribute_variant (
                gimple_call_fntype (call),
                build_tree_list (get_identifier ("fn spec"),
                                 build_tree_list (NULL_TREE, text))));
}

void
note_ends (const versioned_region &blocks,
           const modelling::modelled_region &modelled, const gcall *call,
           version &result)
{
  result.ends.emplace_back (blocks.done (), "");
  for (const auto &[block, why] : blocks.failures ())
    result.ends.emplace_back (block, requirement_text (modelled, why));
  result.ends.emplace_back (gimple_bb (blocks.last_test ()),
                            "the new loops keep to the stack allowance");
  if (gimple_call_lhs (call))
    result.ends.emplace_back (
        blocks.call_block (),
        "the new loops have a buffer and accept the data");
}

} // namespace

new_code
generate (const region &original, const std::vector<alternative> &alternatives)
{
  new_code result;
  result.location = alternatives.front ().modelled.trees.location;
  result.details.last_line
      = last_line (original.nests.back (), result.location);
  keep_short_loops_whole (cfun);
  region rest = original;
  for (const auto &[modelled, tests, chosen] : alternatives)
    {
      version &one = result.versions.emplace_back ();
      one.summary = chosen.summary;
      one.gain = chosen.gain;
      one.operand_bytes = operand_bytes (modelled.trees, chosen.steps);
      if (remarks_wanted ())
        {
          one.listing = describe (modelled.model, chosen.steps);
          one.condition = condition_text (modelled, tests.requirements ());
        }
      versioned_region blocks (rest, modelled, tests);
      one.first_test = blocks.first_test ();
      one.last_test = blocks.last_test ();
      gcall *call
          = write_functions (modelled.model, modelled.trees, chosen, one);
      if (modelled.live_outs.empty () && tests_sizes (blocks))
        keep_arrays_private (call);
      rest = blocks.finish (call);
      if (options ().count)
        note_ends (blocks, modelled, call, one);
    }
  return result;
}

} // namespace peepx::loops
