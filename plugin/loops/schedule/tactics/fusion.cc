/* Fusion of nests that stream through one array, a strip of rows at a time.

     for (i...) for (j...) x[i] += a[i][j] * u[j];     for each 8 rows R of a
     for (i...) for (j...) y[i] += a[j][i] * v[j];       x[R] += a[R][*] * u[*];
                                                         y[*] += a[R][*] * v[R];

   Each nest keeps loops of its own, and so its best order and its vectors,
   while the rows come from memory only once.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/tactics/tactic.h"

#include <map>
#include <set>

namespace peepx::loops
{
namespace
{

/* Enough for a register tile of rows, and few enough to stay in cache.  */
constexpr std::int64_t strip_rows = 8;

/* Whether STMT touches each cell of PLACE about once.  */
bool
is_streamed (const poly_stmt &stmt, const reference &place)
{
  if (!place.is_in_memory () || stmt.depth () < 2
      || place.target->rank != stmt.depth ())
    return false;
  for (unsigned d = 0; d < stmt.depth (); d++)
    if (!place.moves_with (d))
      return false;
  return true;
}

/* The dimension that picks the row of all that STMT streams: i for a[i][j],
   but j for a[j][i].  There is none if it streams both.  */
std::optional<unsigned>
row_dimension (const poly_stmt &stmt)
{
  for (const reference *place : stmt.references ())
    if (place->is_unexpanded ())
      return std::nullopt;
  if (stmt.depth () == 1)
    return 0;
  std::set<unsigned> found;
  for (const reference *place : stmt.references ())
    if (is_streamed (stmt, *place))
      {
        isl::aff row = isl_multi_aff_get_at (place->subscripts.get (), 0);
        for (unsigned d = 0; d < stmt.depth (); d++)
          if (isl_aff_involves_dims (row.get (), isl_dim_in, d, 1))
            found.insert (d);
      }
  if (found.size () != 1)
    return std::nullopt;
  return *found.begin ();
}

std::set<const array *>
streamed_arrays (const dependence_graph &source,
                 const std::vector<unsigned> &members)
{
  std::set<const array *> arrays;
  for (unsigned member : members)
    for (const reference *place : source.stmts[member].references ())
      if (is_streamed (source.stmts[member], *place))
        arrays.insert (place->target);
  return arrays;
}

/* For each statement in the fusion, the map from its instances to rows.  */
using row_maps = std::map<unsigned, isl::map>;

/* EDGE, from rows to rows.  */
isl::map
in_rows (const dependence &edge, const row_maps &rows)
{
  return isl_map_apply_range (
      isl_map_apply_domain (edge.pairs.copy (), rows.at (edge.from).copy ()),
      rows.at (edge.to).copy ());
}

/* Adds the cluster MEMBERS to ROWS, as few rows behind as will keep every
   dependence.  A nest that reads b[i + 1] from an earlier one runs one row
   behind it.  With a longer delay than half a strip, little would be left in
   cache.  */
bool
add_cluster (const dependence_graph &source,
             const std::vector<unsigned> &members, row_maps &rows)
{
  for (int delay = 0; delay <= strip_rows / 2; delay++)
    {
      row_maps more = rows;
      for (unsigned member : members)
        {
          const poly_stmt &stmt = source.stmts[member];
          std::optional<unsigned> d = row_dimension (stmt);
          if (!d)
            return false;
          more[member] = isl_map_from_aff (
              isl_aff_add_constant_si (stmt.coordinate (*d).release (), delay));
        }
      auto is_kept = [&] (const dependence &edge) {
        return !more.count (edge.from) || !more.count (edge.to)
               || rows.count (edge.to)
               || isl::is_empty (
                   isl_map_order_gt (in_rows (edge, more).release (),
                                     isl_dim_in, 0, isl_dim_out, 0));
      };
      if (std::all_of (source.dependences.begin (), source.dependences.end (),
                       is_kept))
        {
          rows = std::move (more);
          return true;
        }
    }
  return false;
}

/* The fused statements seen from the loop over rows: just enough of each for
   a nest to find the bounds of that loop, and whether it can run on threads. */
dependence_graph
graph_of_rows (const dependence_graph &source, const row_maps &rows)
{
  dependence_graph flat;
  for (const auto &[member, map] : rows)
    {
      poly_stmt &one = flat.stmts.emplace_back ();
      one.writes = { source.stmts[member].write () };
      one.nodes = source.stmts[member].nodes;
      one.loops = { 0 };
      one.domain
          = isl_set_apply (source.stmts[member].domain.copy (), map.copy ());
    }
  for (const dependence &edge : source.dependences)
    if (rows.count (edge.from) && rows.count (edge.to))
      flat.dependences.push_back ({ 0, 0, in_rows (edge, rows) });
  return flat;
}

/* A loop over strips of ROWS, and inside it the best code for one strip.  */
std::optional<candidate>
fuse (const dependence_graph &source, const row_maps &rows,
      const ast_context &where)
{
  nest outer (graph_of_rows (source, rows), where);
  /* Apart, each nest may still have a parallel loop.  */
  if (where.wants_threads && !outer.inside.is_parallel (0))
    return std::nullopt;
  span strip = outer.add_strips (0, where.env->tile_side (strip_rows));
  group stmts;
  for (const auto &[member, map] : rows)
    {
      poly_stmt &one = stmts.emplace_back (source.stmts[member]);
      isl::set some
          = within (*where.symbols, isl_map_range (map.copy ()), 0, strip);
      one.domain = isl_set_intersect (
          one.domain.release (),
          isl_set_apply (some.release (), isl_map_reverse (map.copy ())));
    }
  dependence_graph inside = find_dependences (stmts);
  outer.where.is_fused = true;
  std::optional<candidate> result = schedule_group (inside, outer.where);
  if (!result)
    {
      /* Statements of one loop share their rows already.  */
      if (common_loops (stmts) > 0 || has_simd_sum (stmts))
        return std::nullopt;
      result = { scan_in_source_order (inside, outer.where) };
    }
  result->note ("fusion");
  result->is_fusion = true;
  return outer.around (std::move (*result));
}

} // namespace

/* Takes clusters for as long as their rows can be lined up, and fuses those up
   to the last that streams an array which an earlier one does.  */
candidates
fuse_streams (problem &given)
{
  const dependence_graph &whole = given.whole;
  const partition &clusters = given.clusters;
  std::set<const array *> seen = streamed_arrays (whole, clusters.front ());
  if (given.where.is_fused || seen.empty ())
    return {};
  row_maps rows, best;
  unsigned count = 0;
  for (unsigned at = 0;
       at < clusters.size () && add_cluster (whole, clusters[at], rows); at++)
    for (const array *streamed : streamed_arrays (whole, clusters[at]))
      if (!seen.insert (streamed).second && at > 0)
        {
          best = rows;
          count = at + 1;
        }
  std::optional<candidate> result
      = count > 0 ? fuse (whole, best, given.where) : std::nullopt;
  if (!result)
    return {};
  result->clusters = count;
  return { std::move (*result) };
}

} // namespace peepx::loops
