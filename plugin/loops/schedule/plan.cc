#include "loops/schedule/plan.h"

#include "loops/schedule/analysis/dataflow.h"
#include "loops/schedule/choice/contest.h"
#include "loops/schedule/cost/calls.h"
#include "loops/schedule/prepare/prepare.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

bool
has_one_store (const poly_stmt &stmt)
{
  return stmt.writes.size () + stmt.may_writes.size () == 1;
}

void
dump_dependences (std::FILE *dump, const dependence_graph &whole)
{
  for (const auto &[from, to, pairs] : whole.dependences)
    std::fprintf (
        dump, "dependences: %s\n",
        with_names (pairs, whole.stmts[from].origin, whole.stmts[to].origin)
            .str ()
            .c_str ());
}

/* No schedule needs this yet, so it has a budget of its own: a dump must not
   change the code.  */
void
dump_dataflow (const scop &scop, const environment &env)
{
  scop.isl->set_budget (env.max_operations);
  const group stmts = statements_of (scop);
  /* Positions must be the numbers of the SCoP's statements.  */
  if (stmts.empty () || stmts.size () != scop.statements.size ())
    return;
  const auto [flow, live_in] = compute_dataflow (accesses_of (stmts));
  if (scop.isl->failed ())
    return;
  std::fprintf (env.dump, "flow: %s\n", flow.str ().c_str ());
  std::fprintf (env.dump, "live-in: %s\n", live_in.str ().c_str ());
}

/* The best code for STMTS, which are all those of a SCoP.  Leaves in WRITTEN
   what the source's price is to be taken from.  */
std::optional<candidate>
search (group stmts, const ast_context &top, dependence_graph &written)
{
  const environment &env = *top.env;
  forget_cheap_calls (stmts, env.target);
  written.stmts = stmts;
  const code requirements = assume_guards (stmts, top);
  unsigned unused_loop = top.symbols->model ().loops.size ();
  const bool is_merged = undo_blocking (stmts, unused_loop);
  const bool is_peeled = peel_borders (env, stmts, unused_loop);
  const bool is_unrolled = unroll_short_loops (env, stmts);
  const bool is_prepared = is_peeled || is_unrolled;
  const dependence_graph whole = find_dependences (std::move (stmts));
  if (!is_prepared && !is_merged && requirements.empty ())
    written = whole;
  if (env.dump)
    dump_dependences (env.dump, whole);

  std::optional<candidate> best = schedule_group (whole, top);
  if (!best)
    best = keep_order (whole, top, is_prepared);
  if (best && !requirements.empty ())
    {
      best->steps.insert (best->steps.begin (), requirements.begin (),
                          requirements.end ());
      best->note ("tests for zeros made first");
    }
  if (best && is_merged)
    best->note ("merged blocks");
  if (best && is_peeled)
    best->note ("peeled borders");
  if (best && is_unrolled)
    best->note ("unrolling");
  return best;
}

refusal
isl_refusal (isl_ctx *ctx)
{
  if (isl_ctx_last_error (ctx) == isl_error_quota)
    return { cause::too_many_operations };
  return { cause::cannot_generate, nullptr, isl_ctx_last_error_msg (ctx) };
}

std::string
joined (const std::vector<std::string> &notes)
{
  std::string text;
  for (const std::string &note : notes)
    text += (text.empty () ? "" : ", ") + note;
  return text;
}

/* Why BEST, for which there are no SIZES, is not taken.  */
std::string
shortfall (const candidate &best, const verdict &sizes, const environment &env)
{
  return joined (best.notes) + ": "
         + (sizes.gain < env.least_gain
                ? predicted_speed (sizes.gain) + " at best"
                : "predicted to gain only at a few sizes");
}

} // namespace

or_refusal<plan>
make_plan (const scop &scop, const environment &env)
{
  if (env.dump)
    dump_dataflow (scop, env);
  scop.isl->set_budget (env.max_operations);
  symbol_table symbols (scop);
  group stmts = statements_of (scop);
  if (stmts.empty ())
    return refusal{ cause::not_profitable };
  if (!std::all_of (stmts.begin (), stmts.end (), has_one_store))
    return refusal{ cause::cannot_generate, nullptr,
                    "a statement has several stores" };

  ast_context top;
  top.env = &env;
  top.symbols = &symbols;
  top.context
      = isl_set_universe (isl_set_get_space (scop.assumed.context.get ()));
  /* Each thread has a rounding mode of its own.  */
  top.wants_threads = env.allows_threads && !scop.rules.is_in_parallel_region
                      && !scop.rules.has_dynamic_rounding;
  std::string obstacles;
  top.obstacles = &obstacles;
  dependence_graph written;
  std::optional<yardstick> measure;
  top.measure = [&] () -> yardstick & {
    return measure ? *measure : measure.emplace (written, top);
  };
  std::optional<candidate> best = search (std::move (stmts), top, written);
  const verdict sizes = best ? top.measure ().judge (*best, top) : verdict ();
  const isl::set worthwhile
      = best ? measure->axes ().as_set (sizes.boxes) : isl::set ();

  /* After a failure any answer of isl's may have been wrong.  */
  if (scop.isl->failed ())
    return isl_refusal (scop.isl->get ());
  if (!symbols.failed () && sizes.boxes.empty ())
    return refusal{ cause::not_profitable, nullptr,
                    best ? shortfall (*best, sizes, env) : obstacles };
  if (symbols.failed ()
      || !cannot_overflow (best->steps, scop.assumed.magnitude,
                           env.target.index_bits))
    return refusal{ cause::cannot_generate };
  if (env.dump)
    std::fprintf (env.dump, "worthwhile: %s\ncode:\n%s",
                  worthwhile.str ().c_str (),
                  describe (scop, best->steps).c_str ());
  return plan{ worthwhile,           sizes.gain,
               joined (best->notes), std::move (best->steps),
               symbols.size (),      best->panel_bytes,
               best->scratch_bytes,  best->is_fusion };
}

} // namespace peepx::loops
