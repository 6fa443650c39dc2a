#include "loops/schedule/dependences.h"

#include "loops/schedule/calls.h"

namespace peepx::loops
{
namespace
{

isl::map
all_pairs (const task &a, const task &b)
{
  return isl_map_from_domain_and_range (
      isl_set_universe (isl_set_get_space (a.domain.get ())),
      isl_set_universe (isl_set_get_space (b.domain.get ())));
}

/* The pairs of instances where the source runs that of A first.  */
isl::map
precedes (const task &a, const task &b, bool a_is_written_first)
{
  isl::map same = all_pairs (a, b);
  isl::map before = isl_map_empty (isl_map_get_space (same.get ()));
  for (unsigned d = 0, shared = common_loops (a, b); d < shared; d++)
    {
      before = isl_map_union (
          before.release (),
          isl_map_order_lt (same.copy (), isl_dim_in, d, isl_dim_out, d));
      same = isl_map_equate (same.release (), isl_dim_in, d, isl_dim_out, d);
    }
  if (a_is_written_first)
    return isl_map_union (before.release (), same.release ());
  return before;
}

/* The pairs in which the write of A meets any reference of B, or null.  */
isl::map
meetings (const task &a, const task &b)
{
  isl::map found;
  for (const reference *place : b.references ())
    if (place->target == a.write.target
        && (place == &b.write || !place->is_same_cell (b.write)))
      {
        isl::map more = conflicts (a, a.write, b, *place);
        found = found ? isl_map_union (found.release (), more.release ())
                      : more.release ();
      }
  return found;
}

bool
share_cramped_temporary (const task &a, const task &b)
{
  for (const reference *in_a : a.references ())
    for (const reference *in_b : b.references ())
      if (in_a->target == in_b->target && in_a->lacks_room ())
        return true;
  return false;
}

using matrix = std::vector<std::vector<bool>>;

/* Whether two tasks stay together even if no dependence says so.  */
using tie = bool (*) (const task &, const task &);

matrix
reachability (const graph &graph, tie are_tied)
{
  std::size_t count = graph.tasks.size ();
  matrix reaches (count, std::vector<bool> (count));
  for (const dependence &edge : graph.dependences)
    reaches[edge.from][edge.to] = true;
  for (std::size_t a = 0; a < count; a++)
    for (std::size_t b = 0; b < count; b++)
      if (a == b || are_tied (graph.tasks[a], graph.tasks[b]))
        reaches[a][b] = true;
  for (std::size_t via = 0; via < count; via++)
    for (std::size_t a = 0; a < count; a++)
      for (std::size_t b = 0; b < count; b++)
        if (reaches[a][via] && reaches[via][b])
          reaches[a][b] = true;
  return reaches;
}

partition
strong_components (const graph &graph, tie are_tied)
{
  matrix reaches = reachability (graph, are_tied);
  std::vector<unsigned> waiting (graph.tasks.size ());
  std::iota (waiting.begin (), waiting.end (), 0);
  auto is_ready = [&] (unsigned a) {
    return std::all_of (waiting.begin (), waiting.end (), [&] (unsigned b) {
      return !reaches[b][a] || reaches[a][b];
    });
  };

  partition result;
  while (!waiting.empty ())
    {
      unsigned next
          = *std::find_if (waiting.begin (), waiting.end (), is_ready);
      auto others = std::stable_partition (
          waiting.begin (), waiting.end (),
          [&] (unsigned b) { return reaches[b][next]; });
      result.emplace_back (waiting.begin (), others);
      waiting.erase (waiting.begin (), others);
    }
  return result;
}

} // namespace

bool
is_empty (const isl::map &map)
{
  return isl_map_is_empty (map.get ()) == isl_bool_true;
}

isl::map
conflicts (const task &a, const reference &in_a, const task &b,
           const reference &in_b)
{
  return isl_map_apply_range (a.touches (in_a).release (),
                              isl_map_reverse (b.touches (in_b).release ()));
}

graph
find_dependences (group tasks)
{
  graph result;
  auto add = [&] (unsigned from, unsigned to, const isl::map &meeting) {
    isl::map pairs = isl_map_intersect (
        meeting.copy (),
        precedes (tasks[from], tasks[to], from < to).release ());
    if (!is_empty (pairs))
      result.dependences.push_back (
          { from, to, isl_map_coalesce (pairs.release ()) });
  };
  for (unsigned a = 0; a < tasks.size (); a++)
    for (unsigned b = a; b < tasks.size (); b++)
      {
        isl::map both = meetings (tasks[a], tasks[b]);
        if (isl::map back = a == b ? both : meetings (tasks[b], tasks[a]))
          {
            back = isl_map_reverse (back.release ());
            both = both ? isl_map_union (both.release (), back.release ())
                        : back.release ();
          }
        if (!both)
          continue;
        add (a, b, both);
        if (a != b)
          add (b, a, isl_map_reverse (both.release ()));
      }
  result.tasks = std::move (tasks);
  return result;
}

graph
graph::subgraph (const std::vector<unsigned> &positions) const
{
  graph part;
  std::vector<std::optional<unsigned>> moved (tasks.size ());
  for (unsigned position : positions)
    {
      moved[position] = part.tasks.size ();
      part.tasks.push_back (tasks[position]);
    }
  for (const dependence &edge : dependences)
    if (auto from = moved[edge.from], to = moved[edge.to]; from && to)
      part.dependences.push_back ({ *from, *to, edge.pairs });
  return part;
}

partition
graph::components () const
{
  return strong_components (*this, share_cramped_temporary);
}

partition
graph::clusters () const
{
  return strong_components (*this, [] (const task &a, const task &b) {
    return share_cramped_temporary (a, b) || share_a_call (a, b);
  });
}

bool
graph::is_forward (unsigned dimension) const
{
  return std::all_of (
      dependences.begin (), dependences.end (), [&] (const dependence &edge) {
        return is_empty (isl_map_order_gt (edge.pairs.copy (), isl_dim_in,
                                           dimension, isl_dim_out, dimension));
      });
}

bool
graph::is_parallel (unsigned dimension) const
{
  return std::all_of (dependences.begin (), dependences.end (),
                      [&] (const dependence &edge) {
                        return is_empty (isl_map_order_lt (
                            edge.pairs.copy (), isl_dim_in, dimension,
                            isl_dim_out, dimension));
                      })
         && is_forward (dimension);
}

void
graph::enter (unsigned dimension)
{
  std::vector<dependence> left;
  for (dependence &edge : dependences)
    {
      edge.pairs = isl_map_equate (edge.pairs.release (), isl_dim_in, dimension,
                                   isl_dim_out, dimension);
      if (!is_empty (edge.pairs))
        left.push_back (std::move (edge));
    }
  dependences = std::move (left);
}

bool
graph::is_parallel_innermost (unsigned dimension) const
{
  graph inside{ {}, dependences };
  for (unsigned d = 0, depth = depth_of (tasks); d < depth; d++)
    if (d != dimension)
      inside.enter (d);
  return inside.is_parallel (dimension);
}

} // namespace peepx::loops
