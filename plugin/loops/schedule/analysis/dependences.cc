#include "loops/schedule/analysis/dependences.h"

#include "loops/schedule/analysis/dataflow.h"

#include <algorithm>

namespace peepx::loops
{
namespace
{

/* Every pair of a point in the space of A and one in that of B.  */
isl::map
all_pairs (const poly_stmt &a, const poly_stmt &b)
{
  return isl_map_from_domain_and_range (
      isl_set_universe (isl_set_get_space (a.domain.get ())),
      isl_set_universe (isl_set_get_space (b.domain.get ())));
}

/* The pairs of instances where the source runs that of A first: in an
   earlier iteration of a loop that they share, or in the same iteration of
   all those if A_IS_WRITTEN_FIRST.  With two shared loops that is

     i < i'  or  (i = i' and j < j')  or  (i = i' and j = j')  */
isl::map
precedes (const poly_stmt &a, const poly_stmt &b, bool a_is_written_first)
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

/* The pairs in which a store of A meets any reference of B, or null.  */
isl::map
meetings (const poly_stmt &a, const poly_stmt &b)
{
  /* A read of the cell that B stores to adds no pair.  */
  auto is_redundant = [&] (const reference *place) {
    return place != &b.write () && place->is_same_cell (b.write ());
  };
  isl::map found;
  for (const std::vector<reference> *stores : { &a.writes, &a.may_writes })
    for (const reference &store : *stores)
      for (const reference *place : b.references ())
        if (place->target == store.target && !is_redundant (place))
          {
            isl::map more = conflicts (a, store, b, *place);
            found = found ? isl_map_union (found.release (), more.release ())
                          : more.release ();
          }
  return found;
}

/* Apart, the first would overwrite the one scalar in each iteration before
   the second had read any of its values.  */
bool
share_unexpanded_temporary (const poly_stmt &a, const poly_stmt &b)
{
  for (const reference *in_a : a.references ())
    for (const reference *in_b : b.references ())
      if (in_a->target == in_b->target && in_a->is_unexpanded ())
        return true;
  return false;
}

/* Whether A and B use the result of one call, as statements that take the
   sine and the cosine of one angle do.  */
bool
share_a_call (const poly_stmt &a, const poly_stmt &b)
{
  for (const node &in_a : a.nodes)
    if (in_a.call_number != 0 && a.loops == b.loops)
      for (const node &in_b : b.nodes)
        if (in_b.call_number == in_a.call_number)
          return true;
  return false;
}

/* Whether two statements stay together even if no dependence says so.  */
using tie = bool (*) (const poly_stmt &, const poly_stmt &);

partition
strong_components (const dependence_graph &whole, tie are_tied)
{
  const group &stmts = whole.stmts;
  adjacency leads_to (stmts.size (), std::vector<bool> (stmts.size ()));
  for (unsigned a = 0; a < stmts.size (); a++)
    for (unsigned b = 0; b < stmts.size (); b++)
      leads_to[a][b] = are_tied (stmts[a], stmts[b]);
  for (const dependence &edge : whole.dependences)
    leads_to[edge.from][edge.to] = true;
  return ordered_components (isl_set_get_ctx (stmts.front ().domain.get ()),
                             leads_to);
}

} // namespace

isl::map
conflicts (const poly_stmt &a, const reference &in_a, const poly_stmt &b,
           const reference &in_b)
{
  return isl_map_apply_range (a.touches (in_a).release (),
                              isl_map_reverse (b.touches (in_b).release ()));
}

isl::map
with_names (const isl::map &pairs, unsigned from, unsigned to)
{
  return isl_map_set_tuple_name (
      isl_map_set_tuple_name (pairs.copy (), isl_dim_in,
                              tuple_name (from).c_str ()),
      isl_dim_out, tuple_name (to).c_str ());
}

/* isl's dataflow analysis gives the same edges if it is told of no must-source,
   but takes up to three times the steps for a whole schedule: it also works out
   which accesses have no source.  With nothing to kill, they are simply the
   conflicts that are in order.  */
dependence_graph
find_dependences (group stmts)
{
  dependence_graph result;
  auto add = [&] (unsigned from, unsigned to, const isl::map &meeting) {
    isl::map pairs = isl_map_intersect (
        meeting.copy (),
        precedes (stmts[from], stmts[to], from < to).release ());
    if (!isl::is_empty (pairs))
      result.dependences.push_back (
          { from, to, isl_map_coalesce (pairs.release ()) });
  };
  for (unsigned a = 0; a < stmts.size (); a++)
    for (unsigned b = a; b < stmts.size (); b++)
      {
        isl::map both = meetings (stmts[a], stmts[b]);
        if (isl::map back = a == b ? both : meetings (stmts[b], stmts[a]))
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
  result.stmts = std::move (stmts);
  return result;
}

dependence_graph
dependence_graph::subgraph (const std::vector<unsigned> &positions) const
{
  dependence_graph part;
  std::vector<std::optional<unsigned>> moved (stmts.size ());
  for (unsigned position : positions)
    {
      moved[position] = part.stmts.size ();
      part.stmts.push_back (stmts[position]);
    }
  for (const dependence &edge : dependences)
    if (auto from = moved[edge.from], to = moved[edge.to]; from && to)
      part.dependences.push_back ({ *from, *to, edge.pairs });
  return part;
}

partition
dependence_graph::components () const
{
  return strong_components (*this, share_unexpanded_temporary);
}

partition
dependence_graph::clusters () const
{
  return strong_components (*this, [] (const poly_stmt &a, const poly_stmt &b) {
    return share_unexpanded_temporary (a, b) || share_a_call (a, b);
  });
}

bool
dependence_graph::is_forward (unsigned dimension) const
{
  return std::all_of (
      dependences.begin (), dependences.end (), [&] (const dependence &edge) {
        return isl::is_empty (isl_map_order_gt (
            edge.pairs.copy (), isl_dim_in, dimension, isl_dim_out, dimension));
      });
}

bool
dependence_graph::is_parallel (unsigned dimension) const
{
  return std::all_of (dependences.begin (), dependences.end (),
                      [&] (const dependence &edge) {
                        return isl::is_empty (isl_map_order_lt (
                            edge.pairs.copy (), isl_dim_in, dimension,
                            isl_dim_out, dimension));
                      })
         && is_forward (dimension);
}

/* Inside one iteration of the loop, only the pairs that agree on its counter
   are left to order.  */
void
dependence_graph::enter (unsigned dimension)
{
  std::vector<dependence> left;
  for (dependence &edge : dependences)
    {
      edge.pairs = isl_map_equate (edge.pairs.release (), isl_dim_in, dimension,
                                   isl_dim_out, dimension);
      if (!isl::is_empty (edge.pairs))
        left.push_back (std::move (edge));
    }
  dependences = std::move (left);
}

bool
dependence_graph::is_parallel_innermost (unsigned dimension) const
{
  dependence_graph inside{ {}, dependences };
  for (unsigned d = 0, depth = depth_of (stmts); d < depth; d++)
    if (d != dimension)
      inside.enter (d);
  return inside.is_parallel (dimension);
}

} // namespace peepx::loops
