#include "loops/extract/survey/neighbours.h"

#include "loops/extract/survey/sketch.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops::modelling
{

namespace
{

/* The work of the scheduler grows with the square of this.  */
constexpr size_t max_group = 8;

/* The arrays of which the deepest loops of NEST touch each cell about once.  */
std::set<symbol_id>
streamed_by (loop_p nest, const sketch &region)
{
  const unsigned deepest = loop_depth (nest) + nest_height (nest) - 1;
  std::set<symbol_id> result;
  for (const sketch::access &each : region.accesses ())
    {
      bool is_streamed = nest->inner && loop_depth (each.loop ()) == deepest
                         && flow_loop_nested_p (nest, each.loop ());
      for (loop_p loop = each.loop (); is_streamed && loop != loop_outer (nest);
           loop = loop_outer (loop))
        is_streamed = region.moves_with (each.address, loop);
      if (const auto base = region.base_of (each); base && is_streamed)
        result.insert (*base);
    }
  return result;
}

/* How many of NESTS, from the first on, belong together.  Only those that
   stream, and single loops, can lie between two that are fused.  */
size_t
group_size (const loop_sequence &nests)
{
  const auto graph = nests.size () > 1 && nests[0]->inner
                         ? region_graph::of (region_of (nests))
                         : std::nullopt;
  if (!graph)
    return 1;
  const sketch region (*graph);
  std::set<symbol_id> seen;
  size_t size = 1;
  for (size_t i = 0; i < nests.size (); i++)
    {
      const std::set<symbol_id> streamed = streamed_by (nests[i], region);
      if (streamed.empty () && nests[i]->inner)
        break;
      for (const symbol_id base : streamed)
        if (!seen.insert (base).second)
          size = i + 1;
    }
  return size;
}

} // namespace

std::vector<loop_sequence>
group_by_streams (const loop_sequence &nests)
{
  std::vector<loop_sequence> result;
  for (auto first = nests.begin (); first != nests.end ();)
    {
      const size_t ahead = std::min<size_t> (max_group, nests.end () - first);
      const auto end = first + group_size ({ first, first + ahead });
      result.emplace_back (first, end);
      first = end;
    }
  return result;
}

bool
reuses_every_cell (loop_p nest)
{
  const auto graph = nest_height (nest) >= 3
                         ? region_graph::of (region_of ({ nest }))
                         : std::nullopt;
  return graph && streamed_by (nest, sketch (*graph)).empty ();
}

} // namespace peepx::loops::modelling
