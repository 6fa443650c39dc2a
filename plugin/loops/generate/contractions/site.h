/* What the writers of a contraction share: its coordinates, and loops over
   boxes of them.  */

#pragma once

#include "loops/generate/function/context.h"
#include "loops/schedule/contraction-tile.h"

namespace peepx::loops
{

/* The values of a coordinate.  Both ends are included.  */
struct index_range
{
  tree first = NULL_TREE, last = NULL_TREE;
};

/* A range, or a value, for each of some axes.  */
using index_box = std::vector<index_range>;
using index_point = std::vector<tree>;

class contraction_site
{
public:
  contraction_site (function_context &context, const contraction_tile &tile)
      : context (context), out (context.out), tile (tile),
        update (*tile.update), element (context.element_of (update.write))
  {
  }

  void bind (symbol name, tree value) { context.known.symbols[name] = value; }
  void bind (const std::vector<axis> &axes, const index_point &values);
  tree type_of (unsigned n) const
  {
    return context.trees.type_of (update.nodes[n]);
  }

  /* At the coordinates that are bound.  */
  index_range range_of (const axis &one);
  index_box box_of (const std::vector<axis> &axes);
  tree length (const index_range &range);
  /* The number of points, which must be known to be small.  */
  tree volume (const index_box &box);
  tree has_points (const index_box &box);
  /* The number of the bound terms among all those of WHOLE, in their order.  */
  tree position_in (const index_box &whole);

  /* Runs BODY for each term of WINDOW, in order.  The innermost loop is of
     KIND, and LANES is as for function_builder::count.  BODY may use the
     coordinates only for position_in, and for the addresses of the nodes of the
     update that are READS.  */
  void each_term (index_box window, const std::vector<unsigned> &reads,
                  loop_kind kind, const function_builder::body &body,
                  unsigned lanes = 0);
  /* The reads from which node N of the update is computed, up to those of
     PACKED and but for the sum.  */
  std::vector<unsigned> reads_for (unsigned n,
                                   const std::vector<unsigned> &packed) const;
  /* Where the read that is node N lies, as an integer.  */
  tree address_of (unsigned n);

  function_context &context;
  function_builder &out;
  const contraction_tile &tile;
  const assignment &update;
  /* The type of a sum.  */
  tree element;

private:
  void join_inner_terms (index_box &window, const std::vector<unsigned> &reads);
};

/* The first point of BOX.  */
index_point origin_of (const index_box &box);

} // namespace peepx::loops
