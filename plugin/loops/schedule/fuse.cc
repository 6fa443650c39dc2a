/* Fusion of nests that stream through one array, a strip of rows at a time.

     for (i...) for (j...) x[i] += a[i][j] * u[j];     for each 8 rows R of a
     for (i...) for (j...) y[i] += a[j][i] * v[j];       x[R] += a[R][*] * u[*];
                                                         y[*] += a[R][*] * v[R];

   Each nest keeps loops of its own, and so its best order and its vectors,
   while the rows come from memory only once.  */

#include "loops/schedule/kernel.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

constexpr std::int64_t strip_rows = 8;

/* Whether TASK touches each cell of PLACE about once.  */
bool
is_streamed (const task &task, const reference &place)
{
  if (place.target->kind != storage::memory || task.depth () < 2
      || place.target->rank != task.depth ())
    return false;
  for (unsigned d = 0; d < task.depth (); d++)
    if (!place.moves_with (d))
      return false;
  return true;
}

/* The dimension that picks the row of all that TASK streams.  */
std::optional<unsigned>
row_dimension (const task &task)
{
  for (const reference *place : task.references ())
    if (place->lacks_room ())
      return std::nullopt;
  if (task.depth () == 1)
    return 0;
  std::set<unsigned> found;
  for (const reference *place : task.references ())
    if (is_streamed (task, *place))
      {
        isl::aff row = isl_multi_aff_get_at (place->subscripts.get (), 0);
        for (unsigned d = 0; d < task.depth (); d++)
          if (isl_aff_involves_dims (row.get (), isl_dim_in, d, 1))
            found.insert (d);
      }
  if (found.size () != 1)
    return std::nullopt;
  return *found.begin ();
}

std::set<const array *>
streamed_arrays (const graph &source, const std::vector<unsigned> &members)
{
  std::set<const array *> arrays;
  for (unsigned member : members)
    for (const reference *place : source.tasks[member].references ())
      if (is_streamed (source.tasks[member], *place))
        arrays.insert (place->target);
  return arrays;
}

/* For each task in the fusion, the map from its instances to rows.  */
using row_maps = std::map<unsigned, isl::map>;

isl::map
in_rows (const dependence &edge, const row_maps &rows)
{
  return isl_map_apply_range (
      isl_map_apply_domain (edge.pairs.copy (), rows.at (edge.from).copy ()),
      rows.at (edge.to).copy ());
}

/* Adds the component MEMBERS to ROWS, as few rows behind as will keep every
   dependence.  */
bool
add_component (const graph &source, const std::vector<unsigned> &members,
               row_maps &rows)
{
  for (int delay = 0; delay <= strip_rows / 2; delay++)
    {
      row_maps more = rows;
      for (unsigned member : members)
        {
          const task &task = source.tasks[member];
          std::optional<unsigned> d = row_dimension (task);
          if (!d)
            return false;
          more[member] = isl_map_from_aff (
              isl_aff_add_constant_si (task.coordinate (*d).release (), delay));
        }
      auto is_kept = [&] (const dependence &edge) {
        return !more.count (edge.from) || !more.count (edge.to)
               || rows.count (edge.to)
               || is_empty (isl_map_order_gt (in_rows (edge, more).release (),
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

/* The fused tasks seen from the loop over rows.  */
graph
outline (const graph &source, const row_maps &rows)
{
  graph flat;
  for (const auto &[member, map] : rows)
    {
      task &one = flat.tasks.emplace_back ();
      one.write = source.tasks[member].write;
      one.nodes = source.tasks[member].nodes;
      one.loops = { 0 };
      one.domain
          = isl_set_apply (source.tasks[member].domain.copy (), map.copy ());
    }
  for (const dependence &edge : source.dependences)
    if (rows.count (edge.from) && rows.count (edge.to))
      flat.dependences.push_back ({ 0, 0, in_rows (edge, rows) });
  return flat;
}

isl::set
sizes_beyond_caches (const symbol_table &symbols, const task &main)
{
  double cells = 32.0 * second_cache_bytes () / main.write.element_bytes ();
  std::int64_t edge = std::pow (cells, 1.0 / main.depth ());
  return large_enough (symbols, main.domain,
                       std::vector<std::int64_t> (main.depth (), edge / 4),
                       edge * main.depth ());
}

std::optional<outcome>
fuse (const graph &source, const row_maps &rows, const site &where)
{
  nest outer (outline (source, rows), where);
  if (where.wants_threads && !outer.inside.is_parallel (0))
    return std::nullopt;
  span strip = outer.add_strips (0, tile_side (strip_rows));
  group tasks;
  for (const auto &[member, map] : rows)
    {
      task &one = tasks.emplace_back (source.tasks[member]);
      isl::set some
          = within (*where.symbols, isl_map_range (map.copy ()), 0, strip);
      one.domain = isl_set_intersect (
          one.domain.release (),
          isl_set_apply (some.release (), isl_map_reverse (map.copy ())));
    }
  graph inside = find_dependences (tasks);
  outer.where.is_fused = true;
  outcome result = schedule_group (inside, outer.where);
  if (!result.worthwhile)
    {
      if (common_loops (tasks) > 0 || has_simd_sum (tasks))
        return std::nullopt;
      result.worthwhile = sizes_beyond_caches (*where.symbols, busiest (tasks));
      if (isl::is_empty (result.worthwhile) && !ignores_sizes ())
        return std::nullopt;
      result.steps = scan_in_source_order (inside, outer.where);
    }
  result.note ("fusion");
  return outer.around (std::move (result));
}

} // namespace

std::optional<outcome>
fuse_streams (const graph &source, const partition &components,
              std::size_t &next, const site &where)
{
  std::set<const array *> seen = streamed_arrays (source, components[next]);
  row_maps rows, best;
  std::size_t end = next;
  if (where.is_fused || seen.empty ())
    return std::nullopt;
  for (std::size_t at = next;
       at < components.size () && add_component (source, components[at], rows);
       at++)
    for (const array *streamed : streamed_arrays (source, components[at]))
      if (!seen.insert (streamed).second && at > next)
        {
          best = rows;
          end = at + 1;
        }
  if (best.empty ())
    return std::nullopt;
  std::optional<outcome> result = fuse (source, best, where);
  if (result)
    next = end;
  return result;
}

} // namespace peepx::loops
