/* The GIMPLE outliner moves code that repeats, exactly or nearly, into one
   function.  It takes what the machine outliner cannot see: regions with
   control flow, and copies that differ in values, constants or callees.

       if (!(p = alloc (16)))            p = body (16, "node");
         die ("node");                   q = body (64, "table");
       p->refs = 1;               =>
       if (!(q = alloc (64)))            body (size, what):
         die ("table");                    if (!(r = alloc (size))) die (what);
       q->refs = 1;                        r->refs = 1;  return r;

   It runs before inlining, while macros and templates still look alike, and
   again just before expansion, when sizes are easiest to foretell.  Each time
   the code goes through these stages.  A stage includes only those before it,
   and only the last changes anything:

     targets/    what code costs, and which addresses it may use
     legality/   which functions, calls and conditions may move
     early/      which of those must wait until after inlining
     list/       all statements as one sequence, each split into shape and
   values search/     what copies have in common: a plan price/      what a plan
   saves, and which plans to carry out rewrite/    builds the bodies and the
   tables, and replaces the copies

   round.h takes the code through them once.  This file has the passes that GCC
   runs, and picks the functions for each.  */

#include "support/gcc.h"

#include <ipa-utils.h>

#include "outline/gimple/expansion.h"
#include "outline/gimple/early/functions.h"
#include "outline/gimple/early/link-checks.h"
#include "outline/gimple/early/uninitialized.h"
#include "outline/gimple/legality/functions.h"
#include "outline/sharing/names.h"
#include "outline/gimple/round.h"
#include "outline/gimple/pipeline.h"
#include "outline/gimple/placement.h"
#include "outline/sharing/eligibility.h"
#include "outline/sharing/range-checks.h"
#include "outline/sharing/sections.h"
#include "outline/sharing/stack-usage.h"
#include "support/new-function.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"
#include "support/self-contained.h"

namespace peepx
{
namespace outline
{
namespace
{

const tuning late_rounds ("outline-late-rounds", 1, 1, 16,
                          "how often outline-late searches its own output");

constexpr int min_blocks_for_runs = 32;

/* The functions that PASS is on for, callees first.  */
std::vector<cgraph_node *>
enabled_functions (pass_id pass)
{
  std::vector<cgraph_node *> order (symtab->cgraph_count), nodes;
  order.resize (ipa_reverse_postorder (order.data ()));
  std::copy_if (order.rbegin (), order.rend (), std::back_inserter (nodes),
                [&] (cgraph_node *node) {
                  return node->analyzed && node->has_gimple_body_p ()
                         && !node->inlined_to && !node->native_rtl_p ()
                         && !DECL_EXTERNAL (node->decl)
                         && !TREE_ASM_WRITTEN (node->decl)
                         && pass_enabled (pass, node->decl);
                });
  return nodes;
}

/* Takes out of NODES, with a remark, those for which REFUSAL gives a
   reason.  */
void
leave_out (std::vector<cgraph_node *> &nodes, phase when,
           const std::function<const char *(cgraph_node *)> &refusal)
{
  auto is_barred = [&] (cgraph_node *node) {
    const char *reason = refusal (node);
    /* The next stage gives the same reason.  */
    if (reason && when != phase::unoptimized)
      remark_missed (pass_of (when), node->decl, UNKNOWN_LOCATION,
                     std::string ("function left alone: ") + reason);
    return reason != nullptr;
  };
  nodes.erase (std::remove_if (nodes.begin (), nodes.end (), is_barred),
               nodes.end ());
}

void
leave_out_unfit (std::vector<cgraph_node *> &nodes, phase when)
{
  leave_out (nodes, when, [&] (cgraph_node *node) {
    const function_scope scope (node->decl);
    inherit_exemptions (cfun);
    if (exempted (pass_of (when), node->decl))
      return "exempt code has been inlined into it";
    const char *reason = function_refusal (cfun, when);
    return reason || when == phase::late ? reason : early_refusal (cfun);
  });
}

/* Runs a round on those of NODES that need not wait for the optimizers.  The
   analyses of the whole unit come last, so that they are spared when no
   function is left.  */
void
outline_before_inlining (std::vector<cgraph_node *> nodes, phase when)
{
  if (nodes.empty ())
    return;
  const pass_timer timer (pass_id::outline_early);
  const std::unordered_set<symtab_node *> risky = inlinable_into_exempt_code ();
  leave_out (nodes, when, [&] (cgraph_node *node) {
    return risky.count (node) ? "it may be inlined into exempt code" : nullptr;
  });
  leave_out_unfit (nodes, when);
  if (nodes.empty ())
    return;
  const function_set deciding = may_decide_link_checks (when);
  leave_out (nodes, when, [&] (cgraph_node *node) {
    return deciding.count (node) ? "it may help to remove a call of a function "
                                   "that exists nowhere"
                                 : nullptr;
  });
  const function_set warned = may_decide_warnings ();
  leave_out (nodes, when, [&] (cgraph_node *node) {
    return warned.count (node) ? "it may help to show that a variable is set "
                                 "before it is used"
                               : nullptr;
  });
  outline_repeats (nodes, when, [] (tree) { return false; });
}

/* The first pass.  It sees the code as it was written, before jump threading
   has made each block of a state machine unlike the others, and takes only such
   runs.  */
void
outline_runs (opt_pass &)
{
  mark_self_contained_functions ();
  /* Counters must stand for the blocks that the author wrote.  */
  if (profile_arc_flag || flag_test_coverage || flag_branch_probabilities
      || flag_auto_profile)
    return;
  std::vector<cgraph_node *> nodes;
  for (cgraph_node *node : enabled_functions (pass_id::outline_early))
    if (options ().stress
        || n_basic_blocks_for_fn (node->get_fun ()) >= min_blocks_for_runs)
      nodes.push_back (node);
  outline_before_inlining (nodes, phase::unoptimized);
}

/* The second pass, just before the inliner, which would otherwise multiply the
   copies and fit each to its surroundings.  */
void
outline_early (opt_pass &)
{
  mark_self_contained_functions ();
  outline_before_inlining (enabled_functions (pass_id::outline_early),
                           phase::early);
}

/* Removes the early bodies whose calls have all been optimized away, from the
   unit and from NODES.  GCC would write them out, with what they refer to.  */
void
remove_unused_bodies (std::vector<cgraph_node *> &nodes)
{
  std::unordered_set<cgraph_node *> removed;
  /* Callers come first, since one body may be all that calls another.  */
  for (auto each = nodes.rbegin (); each != nodes.rend (); ++each)
    if (cgraph_node *node = *each;
        sharing::is_gimple_body (node->decl) && !node->callers && !node->clones
        && !node->referred_to_p () && !node->used_from_other_partition
        && node->can_remove_if_no_direct_calls_and_refs_p ())
      {
        removed.insert (node);
        node->remove ();
      }
  nodes.erase (
      std::remove_if (nodes.begin (), nodes.end (),
                      [&] (cgraph_node *node) { return removed.count (node); }),
      nodes.end ());
}

/* The last pass.  It first takes every function through the optimizers, so that
   what it sees is what will be expanded.  */
void
outline_late (opt_pass &pass, pipeline &optimizers)
{
  sharing::start_range_checks ();
  /* The optimizers are about to change the call graph, which decides this.  */
  const std::vector<cgraph_node *> functions = output_order ();
  std::vector<cgraph_node *> nodes = enabled_functions (pass_id::outline_late);
  /* The passes that run meanwhile open dumps of their own.  */
  pass_fini_dump_file (&pass);
  for (cgraph_node *node : nodes)
    optimizers.optimize_ahead (node);
  pass_init_dump_file (&pass);
  if (seen_error ())
    return;

  const pass_timer timer (pass_id::outline_late);
  remove_unused_bodies (nodes);
  leave_out_unfit (nodes, phase::late);
  for (long round = 0; round < late_rounds.get (); round++)
    {
      const std::vector<cgraph_node *> bodies
          = outline_repeats (nodes, phase::late, [&] (tree fndecl) {
              return optimizers.is_optimized (fndecl);
            });
      if (bodies.empty ())
        break;
      for (cgraph_node *body : bodies)
        optimizers.mark_optimized (body->decl);
      nodes.insert (nodes.end (), bodies.begin (), bodies.end ());
    }
  place_bodies (functions);
}

/* A GCC pass that calls a function once for the unit.  */
class unit_pass : public simple_ipa_opt_pass
{
public:
  unit_pass (gcc::context *context, const char *name,
             std::function<void (opt_pass &)> run)
      : simple_ipa_opt_pass (describe_pass (SIMPLE_IPA_PASS, name, 0), context),
        m_run (std::move (run))
  {
  }

  unsigned execute (function *) override
  {
    m_run (*this);
    return 0;
  }

private:
  const std::function<void (opt_pass &)> m_run;
};

/* An ordinary IPA pass, so that with -flto it sees the whole program.  */
class undo_pass : public ipa_opt_pass_d
{
public:
  explicit undo_pass (gcc::context *context)
      : ipa_opt_pass_d (describe_pass (IPA_PASS, "peepx-outline-undo", 0),
                        context, nullptr, nullptr, nullptr, nullptr, nullptr,
                        nullptr, 0, nullptr, nullptr)
  {
  }

  unsigned execute (function *) override
  {
    if (in_lto_p)
      mark_self_contained_across_units ();
    undo_misplaced_calls ();
    return 0;
  }
};

} // namespace
} // namespace outline

opt_pass *
make_outline_undo_pass (gcc::context *context)
{
  return new outline::undo_pass (context);
}

opt_pass *
make_outline_runs_pass (gcc::context *context)
{
  return new outline::unit_pass (context, "peepx-outline-runs",
                                 outline::outline_runs);
}

opt_pass *
make_outline_early_pass (gcc::context *context)
{
  return new outline::unit_pass (context, "peepx-outline-early",
                                 outline::outline_early);
}

opt_pass *
make_outline_late_pass (gcc::context *context)
{
  const auto optimizers = std::make_shared<outline::pipeline> ();
  outline::register_expansion_callbacks ();
  sharing::register_stack_usage_callbacks ();
  return new outline::unit_pass (context, "peepx-outline-late",
                                 [optimizers] (opt_pass &pass) {
                                   outline::outline_late (pass, *optimizers);
                                 });
}

} // namespace peepx
