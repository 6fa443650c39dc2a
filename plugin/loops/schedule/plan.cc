#include "loops/schedule/plan.h"

#include "loops/schedule/band.h"
#include "loops/schedule/kernel.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"
#include "support/options.h"

namespace peepx::loops
{
namespace
{

const tuning operations{ "loops-schedule-operations", 1000000, 1, LONG_MAX,
                         "isl operations for scheduling one nest" };

bool
has_cramped_temporary (const group &tasks)
{
  return std::any_of (tasks.begin (), tasks.end (), [] (const task &task) {
    return task.write.lacks_room ();
  });
}

/* Whether every temporary that lacks room lives within one iteration of the
   innermost loop, so that one variable serves it in any order of the loops.  */
bool
has_momentary_temporaries (const group &tasks)
{
  return std::all_of (tasks.begin (), tasks.end (), [] (const task &task) {
    return !task.write.lacks_room ()
           || task.write.moves_with (task.depth () - 1);
  });
}

/* The loop to keep as it is.  A band can hold only one of the loops that sum
   into one cell, so the others go outside the loops that a tile needs.  */
unsigned
loop_to_keep (const graph &source)
{
  const task &main = busiest (source.tasks);
  std::vector<unsigned> sums;
  for (unsigned d = 0; d < common_loops (source.tasks); d++)
    if (reduces_along (main, d))
      sums.push_back (d);
  if (sums.size () < 2 || has_cramped_temporary (source.tasks))
    return 0;
  std::optional<tile_design> design = design_tile (main);
  bool is_outermost_needed
      = main.depth () == sums.size () + 1
        || (design && (design->parts.row == 0u || design->parts.lane == 0u));
  return is_outermost_needed && source.is_forward (sums.front ())
             ? sums.front ()
             : 0;
}

/* Leaves loop KEPT outermost, and schedules the others.  */
outcome
schedule_inside (const graph &source, const site &where, unsigned kept)
{
  nest outer (source, where);
  isl::aff counter = where.symbols->value (outer.add_loop (kept));
  group tasks = source.tasks;
  for (task &task : tasks)
    task.fix (kept, counter);
  outcome inside = schedule_group (find_dependences (tasks), outer.where);
  return inside.worthwhile ? outer.around (std::move (inside)) : outcome ();
}

/* Whether the outermost loop runs over columns that do not depend on each
   other, as in a back substitution for many right-hand sides.  It is then
   better off inside the next, even if the loops form no band.  */
bool
goes_by_columns (const graph &source)
{
  return common_loops (source.tasks) > 1
         && busiest (source.tasks).write.is_contiguous_along (0)
         && !has_cramped_temporary (source.tasks) && source.is_parallel (0)
         && source.is_forward (1);
}

/* A nest that is good as it stands still gains from threads.  */
outcome
share_among_threads (const graph &source, const site &where)
{
  if (!where.wants_threads || !source.is_parallel (0)
      || has_simd_sum (source.tasks))
    return {};
  const task &main = busiest (source.tasks);
  constexpr double instances_worth_a_team = 1 << 17;
  std::int64_t edge = std::pow (instances_worth_a_team, 1.0 / main.depth ());
  outcome result;
  result.worthwhile
      = large_enough (*where.symbols, main.domain,
                      std::vector<std::int64_t> (main.depth (), edge / 2),
                      edge * main.depth ());
  if (isl::is_empty (result.worthwhile) && !ignores_sizes ())
    return {};
  nest outer (source, where);
  outer.add_loop (0);
  if (outer.where.wants_threads)
    return {};
  result.steps = scan_in_source_order (outer.inside, outer.where);
  return outer.around (std::move (result));
}

/* Unrolling is a gain in itself where it leaves a long loop that vectorizes. */
outcome
vectorize_as_written (const graph &source, const site &where)
{
  const task &main = busiest (source.tasks);
  bool has_borders
      = std::any_of (source.tasks.begin (), source.tasks.end (),
                     [] (const task &one) { return one.is_border; });
  /* GCC unrolls smaller windows itself, into the same code.  */
  if (!has_borders
      && int (main.nodes.size ()) * 5 < param_max_completely_peeled_insns * 3
      && !ignores_sizes ())
    return {};
  unsigned inner = main.depth () - 1;
  graph alone = source.subgraph ({ unsigned (&main - source.tasks.data ()) });
  if (!main.write.is_contiguous_along (inner)
      || !alone.is_parallel_innermost (inner))
    return {};
  std::vector<std::int64_t> least (main.depth ());
  least[inner] = 64;
  outcome result;
  result.worthwhile = large_enough (*where.symbols, main.domain, least);
  if (isl::is_empty (result.worthwhile) && !ignores_sizes ())
    return {};
  if (!has_borders)
    result.steps = scan_in_source_order (source, where);
  else
    for (const std::vector<unsigned> &members : source.clusters ())
      append (result.steps,
              scan_in_source_order (source.subgraph (members), where));
  return result;
}

/* SOURCE cannot be split.  */
outcome
schedule_component (const graph &source, const site &where)
{
  unsigned depth = depth_of (source.tasks);
  if (depth < 2 || busiest (source.tasks).is_border
      || where.symbols->model ().isl->failed ())
    return {};
  std::optional<outcome> found;
  if (has_cramped_temporary (source.tasks))
    {
      if (has_momentary_temporaries (source.tasks) && is_band_already (source))
        found = tile_for_caches (source, source, where);
      if (!found)
        found = expand_temporaries (source, where);
    }
  else if (std::optional<graph> band = find_band (source))
    {
      found = tile_for_registers (*band, source, where);
      if (!found && depth == 2)
        found = split_at_pivot (source, where);
      if (!found)
        found = tile_for_caches (*band, source, where);
    }
  else if (depth == 2)
    found = split_at_pivot (source, where);
  if (!found)
    found = tile_nested_sums (source, where);
  if (found)
    return *found;
  if (common_loops (source.tasks) == 0)
    return {};
  outcome inside
      = depth > 2 ? schedule_inside_loop (source, where) : outcome ();
  if (!inside.worthwhile)
    inside = share_among_threads (source, where);
  if (!inside.worthwhile && depth > 2 && goes_by_columns (source))
    inside = schedule_inside (source, where, 1);
  return inside;
}

void
dump_dependences (const graph &whole)
{
  for (const dependence &edge : whole.dependences)
    {
      auto name = [&] (unsigned at) {
        return "S" + std::to_string (whole.tasks[at].origin);
      };
      isl::map pairs = isl_map_set_tuple_name (
          isl_map_set_tuple_name (edge.pairs.copy (), isl_dim_in,
                                  name (edge.from).c_str ()),
          isl_dim_out, name (edge.to).c_str ());
      fprintf (dump_file, "dependences: %s\n", pairs.str ().c_str ());
    }
}

std::string
joined (const std::vector<std::string> &notes)
{
  std::string text;
  for (const std::string &note : notes)
    text += (text.empty () ? "" : ", ") + note;
  return text;
}

} // namespace

bool
ignores_sizes ()
{
  return options ().stress;
}

outcome
schedule_inside_loop (const graph &source, const site &where)
{
  return schedule_inside (source, where, loop_to_keep (source));
}

outcome
schedule_group (const graph &source, const site &where)
{
  outcome all;
  /* Neighbours that gain nothing stay together, as they were written.  */
  std::vector<std::pair<std::vector<unsigned>, outcome>> runs;
  /* The deepest nests that gain take the time, so their sizes decide.  */
  std::map<unsigned, isl::set> sizes_by_depth;
  partition components = source.clusters ();
  for (std::size_t next = 0; next < components.size ();)
    {
      const std::vector<unsigned> &members = components[next];
      std::optional<outcome> fused
          = fuse_streams (source, components, next, where);
      outcome one = fused
                        ? *fused
                        : schedule_component (source.subgraph (members), where);
      next += !fused;
      if (one.worthwhile)
        {
          isl::set &sizes
              = sizes_by_depth[depth_of (source.subgraph (members).tasks)];
          sizes = sizes
                      ? isl_set_union (sizes.release (), one.worthwhile.copy ())
                      : one.worthwhile.copy ();
        }
      if (one.worthwhile || runs.empty () || runs.back ().second.worthwhile)
        runs.emplace_back (std::vector<unsigned> (), std::move (one));
      std::vector<unsigned> &run = runs.back ().first;
      run.insert (run.end (), members.begin (), members.end ());
    }
  if (sizes_by_depth.empty ())
    return all;
  for (auto &[members, one] : runs)
    {
      std::sort (members.begin (), members.end ());
      if (!one.worthwhile && has_simd_sum (source.subgraph (members).tasks))
        return {};
      if (!one.worthwhile)
        one.steps = scan_in_source_order (source.subgraph (members), where);
      all.add (std::move (one));
    }
  all.worthwhile
      = isl_set_coalesce (sizes_by_depth.rbegin ()->second.release ());
  return all;
}

or_refusal<plan>
make_plan (const scop &scop, unsigned buffer_bytes)
{
  const buffer_budget_scope budget (buffer_bytes);
  scop.isl->set_budget (operations.get ());
  symbol_table symbols (scop);
  group tasks = tasks_of (scop);
  if (tasks.empty ())
    return refusal{ cause::not_profitable };
  bool is_peeled = peel_borders (tasks, scop.loops.size ());
  bool is_unrolled = unroll_short_loops (tasks);
  graph whole = find_dependences (std::move (tasks));
  if (dump_file)
    dump_dependences (whole);

  site top;
  top.symbols = &symbols;
  top.context = isl_set_universe (isl_set_get_space (scop.context.get ()));
  /* Each thread has a rounding mode of its own.  */
  top.wants_threads = options ().parallel && !scop.is_in_parallel_region
                      && !flag_rounding_math;
  outcome best = schedule_group (whole, top);
  if (is_unrolled && !best.worthwhile)
    best = vectorize_as_written (whole, top);
  if (is_peeled)
    best.note ("peeled borders");
  if (is_unrolled)
    best.note ("unrolling");
  if (best.worthwhile && ignores_sizes ())
    best.worthwhile = top.context;

  if (scop.isl->failed ())
    {
      isl_ctx *ctx = scop.isl->get ();
      if (isl_ctx_last_error (ctx) == isl_error_quota)
        return refusal{ cause::too_many_operations };
      return refusal{ cause::cannot_generate, nullptr,
                      isl_ctx_last_error_msg (ctx) };
    }
  if (!best.worthwhile)
    return refusal{ cause::not_profitable };
  if (symbols.failed () || !cannot_overflow (best.steps, scop.magnitude))
    return refusal{ cause::cannot_generate };
  if (dump_file)
    fprintf (dump_file, "worthwhile: %s\ncode:\n%s",
             best.worthwhile.str ().c_str (),
             describe (scop, best.steps).c_str ());
  return plan{ best.worthwhile, joined (best.notes), std::move (best.steps),
               symbols.size (), best.panel_bytes,    best.scratch_bytes };
}

} // namespace peepx::loops
