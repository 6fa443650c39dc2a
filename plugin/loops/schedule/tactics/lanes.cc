/* Outer-loop vectorization: a strip of iterations runs as the lanes of vectors,
   through the whole body in the order of the source.

     for (j...) {                          for (J in strips of 16) {
       w[0] = d[j][0];                       w[0][J] = d[J][0];
       for (k = 1; k < n; k++)               for (k = 1; k < n; k++)
         w[k] = d[j][k] - 1 / w[k - 1];        w[k][J] = d[J][k] - 1/w[k-1][J];
       s += w[n - 1];                        for (j in J) s += w[n - 1][j];
     }                                     }

   The body need form no band, and may hold any recurrence, as long as its loops
   and tests are the same for every lane.  Its parts are in lanes/:

     sharing.h   whether the iterations are independent, and on what terms
     domains.h   windows and borders
     homes.h     private and transposed arrays
     jam.h       unroll-and-jam of a second loop
     unroll.h    small arrays in registers
     shape.h     how many vectors run together  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/lanes/cells.h"
#include "loops/schedule/lanes/domains.h"
#include "loops/schedule/lanes/homes.h"
#include "loops/schedule/lanes/jam.h"
#include "loops/schedule/lanes/shape.h"
#include "loops/schedule/lanes/sharing.h"
#include "loops/schedule/lanes/unroll.h"
#include "loops/schedule/tactics/tactic.h"

#include <numeric>

namespace peepx::loops
{
namespace
{

/* What each thread takes at a time; a multiple of any strip but the widest.  */
constexpr std::int64_t lanes_for_a_thread = 96;

bool
suits_lanes (const poly_stmt &stmt)
{
  const std::vector<const reference *> places = stmt.references ();
  return !stmt.is_border
         && std::none_of (places.begin (), places.end (),
                          [] (const reference *place) { return !!place->slot; })
         && std::none_of (stmt.nodes.begin (), stmt.nodes.end (),
                          [] (const node &one) { return !!one.type->part; });
}

/* Whether lanes have anything to add to GCC's vectorizer, which takes a perfect
   nest with an independent inner loop, after an interchange if need be.  */
bool
is_beyond_gcc (const dependence_graph &source, unsigned lane,
               const std::vector<lane_home> &homes)
{
  auto sets_errno = [&] (const poly_stmt &stmt) {
    const std::vector<bool> moves = stmt.nodes_moving_with (lane);
    for (unsigned n = 0; n < moves.size (); n++)
      if (moves[n] && stmt.nodes[n].sets_errno)
        return true;
    return false;
  };
  /* GCC takes no arithmetic that may trap out of a branch.  */
  auto guards_arithmetic = [&] (const poly_stmt &stmt) {
    return stmt.guard_moves_with (lane)
           && std::any_of (stmt.nodes.begin () + *stmt.guard + 1,
                           stmt.nodes.end (), [] (const node &one) {
                             return one.code && one.type->is_floating ();
                           });
  };
  auto is_in_common = [] (const lane_home &home) {
    return home.is_private || home.where == lane_home::place::shared
           || home.where == lane_home::place::parts;
  };
  const unsigned depth = depth_of (source.stmts);
  return std::any_of (source.stmts.begin (), source.stmts.end (), sets_errno)
         || std::any_of (source.stmts.begin (), source.stmts.end (),
                         guards_arithmetic)
         || std::any_of (homes.begin (), homes.end (), is_in_common)
         || (depth > lane + 1
             && (common_loops (source.stmts) < depth
                 || !source.is_parallel_innermost (depth - 1)));
}

void
mark_as_hot (code &steps)
{
  for (step &one : steps)
    if (auto *branch = std::get_if<branch_step> (&one.action))
      {
        mark_as_hot (branch->then);
        mark_as_hot (branch->otherwise);
      }
    else if (auto *loop = std::get_if<loop_step> (&one.action))
      {
        loop->kind = has_loop (loop->body) ? loop_kind::plain : loop_kind::hot;
        mark_as_hot (loop->body);
      }
}

/* Writes the body and the rest of STRIPS.  Returns whether it jammed a loop. */
bool
scan_body (lanes_step &strips, const group &body, const ast_context &where)
{
  auto add_plain = [&] (group::const_iterator from, group::const_iterator to) {
    if (from == to)
      return;
    code steps
        = scan_in_source_order ({ { from, to }, {} }, where, loop_kind::brief);
    append (strips.rest, steps);
    mark_as_hot (steps);
    append (strips.body, std::move (steps));
  };
  auto is_with_main = [&] (const poly_stmt &stmt) {
    return common_loops (stmt, dominant (body)) > 0;
  };
  const auto first = std::find_if (body.begin (), body.end (), is_with_main);
  const auto last = std::find_if_not (first, body.end (), is_with_main);
  const group main (first, last);
  const unsigned factor = main.empty ()
                              ? 1
                              : jam_factor (strips, where.env->target, main,
                                            where.symbols->id (strips.lane));
  auto jammed
      = factor > 1 ? unroll_and_jam (main, where, factor) : std::nullopt;
  if (!jammed || (!jammed->expanded.empty () && where.env->buffer_bytes == 0))
    {
      add_plain (body.begin (), body.end ());
      return false;
    }
  add_plain (body.begin (), first);
  append (strips.body, std::move (jammed->steps));
  append (strips.rest, std::move (jammed->plain));
  add_plain (last, body.end ());
  for (const array *temporary : jammed->expanded)
    strips.homes[temporary - where.symbols->model ().arrays.data ()]
        .jammed_cells
        = factor;
  return true;
}

std::vector<std::string>
notes_on (const lanes_step &strips, bool is_jammed)
{
  candidate all;
  all.note ("lanes of " + std::to_string (strips.shapes.front ().vectors) + "x"
            + std::to_string (strips.width));
  for (const lane_home &home : strips.homes)
    if (home.is_private)
      all.note ("private arrays");
    else if (home.where == lane_home::place::buffer)
      all.note ("packing");
    else if (home.where == lane_home::place::parts)
      all.note ("partial sums");
  if (is_jammed)
    all.note ("unroll and jam");
  return all.notes;
}

/* Whether a bound or a condition of STEPS mentions LANE.  */
bool
is_steered_by (symbol lane, const code &steps)
{
  return std::any_of (steps.begin (), steps.end (), [&] (const step &one) {
    if (const auto *branch = std::get_if<branch_step> (&one.action))
      return branch->condition.mentions (lane)
             || is_steered_by (lane, branch->then)
             || is_steered_by (lane, branch->otherwise);
    const auto *loop = std::get_if<loop_step> (&one.action);
    return loop
           && (loop->low.mentions (lane) || loop->high.mentions (lane)
               || is_steered_by (lane, loop->body));
  });
}

/* The cells of a copy do depend on the lane, and isl is free to scan them with
   a loop of one iteration.  */
bool
copies_in_lock_step (const lanes_step &strips)
{
  return std::none_of (strips.homes.begin (), strips.homes.end (),
                       [&] (const lane_home &home) {
                         return is_steered_by (strips.lane, home.copy_in)
                                || is_steered_by (strips.lane, home.copy_out);
                       });
}

/* STRIPS with the iteration STMTS for a body.  */
std::optional<candidate>
fill_lanes (lanes_step strips, const group &stmts, const ast_context &where)
{
  const environment &env = *where.env;
  if (!plan_copies (strips, stmts, where))
    return std::nullopt;
  const bool is_jammed = scan_body (strips, stmts, where);
  if (where.symbols->failed ())
    return std::nullopt;
  plan_last_values (strips);
  const unsigned room = (env.buffer_bytes - env.scratch_budget ()) & -64U;
  if (!is_jammed)
    keep_in_variables (strips,
                       env.target.register_count (*strips.widest, strips.width)
                           * (room ? 1 : 2));
  if (strips.width == 1 && !has_loop (strips.body))
    return std::nullopt;
  if (room && strips.width > 1)
    transpose_arrays (strips, stmts, where);
  const index_expr lane_bytes = lay_out_buffers (strips, stmts, where);
  candidate result;
  result.panel_bytes = choose_shapes (
      strips, env.target, where.symbols->model (), lane_bytes, room);
  if (strips.shapes.empty () || !copies_in_lock_step (strips))
    return std::nullopt;
  strips.has_buffers = result.panel_bytes > 0;
  result.notes = notes_on (strips, is_jammed);
  result.steps = { { std::move (strips) } };
  return result;
}

/* STMTS with their first dimension in the lanes of STRIPS.  Only if
   MAY_HAVE_BORDERS can the first and last iterations differ.  */
std::optional<candidate>
first_loop_in_lanes (lanes_step strips, const group &stmts,
                     const ast_context &where, bool may_have_borders)
{
  group body = stmts;
  ast_context inside = where;
  if (enter_lanes (strips, body, inside))
    return fill_lanes (std::move (strips), body, inside);
  const auto parts
      = may_have_borders ? split_off_borders (stmts, where) : std::nullopt;
  if (!parts || parts->inside.empty ())
    return std::nullopt;
  auto found
      = first_loop_in_lanes (std::move (strips), parts->inside, where, false);
  if (!found)
    return std::nullopt;
  auto plain = [&] (const group &border) {
    return candidate{ border.empty ()
                          ? code ()
                          : scan_in_source_order ({ border, {} }, where,
                                                  loop_kind::brief) };
  };
  candidate all = plain (parts->before);
  all.add (std::move (*found));
  all.add (plain (parts->after));
  all.note ("peeled borders");
  return all;
}

/* SOURCE with dimension LANE in lanes, inside the loops before it.  */
std::optional<candidate>
lanes_along (const dependence_graph &source, const ast_context &where,
             unsigned lane, const std::vector<lane_home> &homes)
{
  lanes_step strips;
  strips.homes = homes;
  choose_width (strips, where.env->target, source.stmts, lane);
  nest outer (where.wants_threads ? source
                                  : dependence_graph{ source.stmts, {} },
              where);
  std::vector<symbol> counters;
  for (unsigned d = 0; d < lane; d++)
    counters.push_back (outer.add_loop (d));
  if (outer.where.wants_threads && outer.inside.is_parallel (lane))
    outer.add_strips (lane, lanes_for_a_thread, lanes_for_a_thread / 3);
  group stmts = outer.inside.stmts;
  for (poly_stmt &stmt : stmts)
    for (symbol counter : counters)
      stmt.fix (0, where.symbols->value (counter));
  /* What a window stores to only seemed to be the same for all lanes.  */
  if (anchor_windows (stmts))
    {
      auto anchored = find_sharing (where.symbols->model (), stmts, 0);
      if (!anchored)
        return std::nullopt;
      strips.homes = std::move (*anchored);
    }
  outer.where.wants_threads = false;
  auto inside
      = first_loop_in_lanes (std::move (strips), stmts, outer.where, true);
  if (!inside)
    return std::nullopt;
  return outer.around (std::move (*inside));
}

/* The loops that STMTS share, those with the fewest strided accesses first, and
   among them the innermost.  An access that its own loop does not move costs
   little either way.  */
std::vector<unsigned>
promising_loops (const group &stmts)
{
  std::vector<unsigned> order (common_loops (stmts)), strided (order.size ());
  std::iota (order.rbegin (), order.rend (), 0);
  for (const poly_stmt &stmt : stmts)
    for (const reference *place : stmt.references ())
      for (unsigned d : order)
        strided[d] += place->is_in_memory ()
                      && place->moves_with (stmt.depth () - 1)
                      && std::abs (place->step_along (d).value_or (2)) > 1;
  std::stable_sort (order.begin (), order.end (), [&] (unsigned a, unsigned b) {
    return strided[a] < strided[b];
  });
  return order;
}

/* The first cluster of GIVEN, with those after it that are in the same loop.
   Together they fetch their operands once.  */
std::pair<std::vector<unsigned>, unsigned>
clusters_in_one_loop (const problem &given)
{
  std::vector<unsigned> members;
  unsigned count = 0;
  for (const std::vector<unsigned> &cluster : given.clusters)
    {
      if (!std::all_of (cluster.begin (), cluster.end (), [&] (unsigned at) {
            const poly_stmt &stmt = given.whole.stmts[at];
            return common_loops (stmt, given.source.stmts.front ()) > 0
                   && suits_lanes (stmt);
          }))
        break;
      members.insert (members.end (), cluster.begin (), cluster.end ());
      count++;
    }
  std::sort (members.begin (), members.end ());
  return { members, count };
}

} // namespace

candidates
run_in_lanes (problem &given)
{
  const auto [members, count] = clusters_in_one_loop (given);
  if (count == 0)
    return {};
  const dependence_graph source = given.whole.subgraph (members);
  /* A deeper cluster gets its turn, and that of the other tactics, later.  */
  if (depth_of (source.stmts) > depth_of (given.source.stmts)
      || has_simd_sum (source.stmts))
    return {};
  const char *obstacle = "each iteration needs the one before";
  for (unsigned lane : promising_loops (source.stmts))
    if (auto homes
        = find_sharing (given.where.symbols->model (), source.stmts, lane))
      {
        if (!is_beyond_gcc (source, lane, *homes))
          return {};
        if (auto found = lanes_along (source, given.where, lane, *homes))
          {
            found->clusters = count;
            return { std::move (*found) };
          }
        obstacle = "the iterations differ in their loops, or pass values on "
                   "through a work array";
      }
  return given.decline (obstacle);
}

} // namespace peepx::loops
