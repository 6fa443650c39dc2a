/* The cheapest cut costs as much as the greatest flow.  So this pushes flow
   from the source to the sink until no more fits, in rounds: measure each
   node's distance from the sink over arcs that have room, then fill all
   shortest paths.  Each round makes the shortest path longer, and the
   graphs here are shallow, so few rounds are needed.

   When the source is cut off, the nodes that still reach the sink are its
   side of the cut.  That is the smallest such side, so a tie between forms
   leaves an operation packed.  */

#include "scalarize/plan/min-cut.h"

#include <algorithm>

namespace peepx::scalarize
{

cut_graph::node
cut_graph::add_node ()
{
  m_arcs_from.emplace_back ();
  return m_arcs_from.size () - 1;
}

/* Flow along an arc makes room in its reverse, so that a later path can
   undo a bad choice.  */
void
cut_graph::add_edge (node from, node to, capacity cost)
{
  if (cost == 0 || from == to)
    return;
  m_arcs_from[from].push_back (m_arcs.size ());
  m_arcs.push_back ({ to, cost });
  m_arcs_from[to].push_back (m_arcs.size ());
  m_arcs.push_back ({ from, 0 });
}

/* Returns whether the source can still reach the sink.  */
bool
cut_graph::measure_distances ()
{
  m_distance.assign (m_arcs_from.size (), -1);
  m_distance[sink] = 0;
  std::vector<node> queue = { sink };
  for (std::size_t next = 0; next < queue.size (); next++)
    for (unsigned index : m_arcs_from[queue[next]])
      if (node from = m_arcs[index].to;
          m_arcs[index ^ 1].left > 0 && m_distance[from] < 0)
        {
          m_distance[from] = m_distance[queue[next]] + 1;
          queue.push_back (from);
        }
  return m_distance[source] >= 0;
}

/* Keeps its own stack, because a path can be as long as the function.  */
void
cut_graph::saturate_shortest_paths ()
{
  std::vector<std::size_t> tried (m_arcs_from.size ());
  std::vector<unsigned> path;
  while (true)
    {
      node at = path.empty () ? source : m_arcs[path.back ()].to;
      if (at == sink)
        {
          capacity flow = unlimited;
          for (unsigned index : path)
            flow = std::min (flow, m_arcs[index].left);
          for (unsigned index : path)
            {
              m_arcs[index].left -= flow;
              m_arcs[index ^ 1].left += flow;
            }
          auto is_full
              = [&] (unsigned index) { return m_arcs[index].left == 0; };
          path.erase (std::find_if (path.begin (), path.end (), is_full),
                      path.end ());
        }
      else if (tried[at] < m_arcs_from[at].size ())
        {
          unsigned index = m_arcs_from[at][tried[at]];
          if (m_arcs[index].left > 0
              && m_distance[m_arcs[index].to] == m_distance[at] - 1)
            path.push_back (index);
          else
            tried[at]++;
        }
      else if (path.empty ())
        return;
      else
        {
          tried[m_arcs[path.back () ^ 1].to]++;
          path.pop_back ();
        }
    }
}

std::vector<bool>
cut_graph::cut ()
{
  while (measure_distances ())
    saturate_shortest_paths ();
  std::vector<bool> with_sink;
  with_sink.reserve (m_distance.size ());
  for (int distance : m_distance)
    with_sink.push_back (distance >= 0);
  return with_sink;
}

} // namespace peepx::scalarize
