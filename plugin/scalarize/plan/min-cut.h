/* The cheapest way to separate two nodes of a directed graph, by Dinitz's
   algorithm.  */

#pragma once

#include <cstdint>
#include <vector>

namespace peepx::scalarize
{

class cut_graph
{
public:
  using node = unsigned;
  using capacity = std::int64_t;
  static constexpr node source = 0;
  static constexpr node sink = 1;
  static constexpr capacity unlimited = capacity (1) << 60;

  node add_node ();

  /* Charges COST if FROM ends on the side of the source and TO on that of the
     sink.  */
  void add_edge (node from, node to, capacity cost);

  /* For each node, whether it is on the side of the sink.  Of the cheapest
     cuts, this is the one with the fewest nodes there.  No path from source to
     sink may be unlimited throughout.  */
  std::vector<bool> cut ();

private:
  struct arc
  {
    node to;
    capacity left;
  };

  bool measure_distances ();
  void saturate_shortest_paths ();

  std::vector<arc> m_arcs; /* Arc I ^ 1 is the reverse of arc I.  */
  std::vector<std::vector<unsigned>> m_arcs_from{ 2 };
  std::vector<int> m_distance; /* To the sink, or -1.  */
};

} // namespace peepx::scalarize
