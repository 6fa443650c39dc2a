/* Splits an inner loop at the one iteration that keeps it from vectorizing.

     for (j...)                            for (j < k)  d[j] = f (d[j], d[k]);
       d[j] = f (d[j], d[k]);                           d[k] = f (d[k], d[k]);
                                           for (j > k)  d[j] = f (d[j], d[k]);
 */

#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

/* The instances of WHOLE before, at and after the one that writes the cell that
   PIVOT reads throughout the inner loop.  */
group
split_around (const task &whole, const reference &pivot)
{
  unsigned inner = whole.depth () - 1;
  isl::map same_row = conflicts (whole, pivot, whole, whole.write);
  for (unsigned d = 0; d < inner; d++)
    same_row
        = isl_map_equate (same_row.release (), isl_dim_in, d, isl_dim_out, d);
  isl::set before = isl_map_domain (isl_map_order_lt (
      same_row.copy (), isl_dim_in, inner, isl_dim_out, inner));
  isl::set up_to = isl_map_domain (isl_map_order_le (
      same_row.copy (), isl_dim_in, inner, isl_dim_out, inner));

  group parts (3, whole);
  parts[0].domain = before;
  parts[1].domain = isl_set_subtract (up_to.copy (), before.copy ());
  parts[2].domain = isl_set_subtract (whole.domain.copy (), up_to.copy ());
  for (unsigned at = 0; at < parts.size (); at++)
    {
      parts[at].domain = isl_set_coalesce (parts[at].domain.release ());
      parts[at].loops.back () = at;
    }
  return parts;
}

} // namespace

std::optional<outcome>
split_at_pivot (const graph &source, const site &where)
{
  const task &whole = source.tasks.front ();
  unsigned inner = whole.depth () - 1;
  if (source.tasks.size () > 1 || !whole.write.is_contiguous_along (inner)
      || whole.write.lacks_room () || source.is_parallel_innermost (inner))
    return std::nullopt;
  for (const reference &read : whole.reads)
    {
      if (read.target != whole.write.target || read.moves_with (inner))
        continue;
      graph parts = find_dependences (split_around (whole, read));
      if (!parts.subgraph ({ 0 }).is_parallel_innermost (inner)
          || !parts.subgraph ({ 2 }).is_parallel_innermost (inner))
        continue;
      std::vector<std::int64_t> least (whole.depth (), 2);
      least[inner] = 48;
      outcome result;
      result.worthwhile = large_enough (*where.symbols, whole.domain, least);
      if (isl::is_empty (result.worthwhile) && !ignores_sizes ())
        break;
      result.steps = scan_in_source_order (parts, where);
      result.note ("splitting");
      return result;
    }
  return std::nullopt;
}

} // namespace peepx::loops
