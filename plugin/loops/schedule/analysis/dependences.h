/* The dependence graph of a group, and what it allows of each loop.

     for (i...)                            S0[i, j] -> S0[i + 1, j]
       for (j...)                          i is forward, but not parallel;
         a[i][j] = a[i - 1][j] + 1;        j is parallel

   The edges are memory-based: they link any two instances that touch one cell,
   if either writes or may write it.  A schedule that keeps them all gives each
   cell its operations in their order, and so the same bits.  No store hides
   another, as it does in dataflow.h, so the edges stay complete when some
   statements are left out.

   Once isl's budget is spent, no loop is forward or parallel.  */

#pragma once

#include "loops/schedule/analysis/components.h"
#include "loops/schedule/analysis/statement.h"

namespace peepx::loops
{

struct dependence
{
  /* Positions in a group.  */
  unsigned from = 0, to = 0;
  /* Earlier instances of FROM to later ones of TO; not empty.  */
  isl::map pairs;
};

/* Statements together with the order that they must keep.  */
struct dependence_graph
{
  group stmts;
  std::vector<dependence> dependences;

  /* The statements at POSITIONS, which ascend, and the dependences among
     them.  */
  dependence_graph subgraph (const std::vector<unsigned> &positions) const;
  /* The strongly connected components, each of which can have loops of its own.
     They come in an order in which they can run, as close to the source's as
     may be.  Users of an unexpanded temporary stay together.  */
  partition components () const;
  /* The same, but statements that share a call stay together too: apart, each
     would make it again.  */
  partition clusters () const;

  /* These take a dimension that all statements have.  */

  /* No dependence runs backwards along DIMENSION, so its loop can go
     outermost.  */
  bool is_forward (unsigned dimension) const;
  /* No dependence moves along DIMENSION.  */
  bool is_parallel (unsigned dimension) const;
  /* Drops the dependences that a loop over DIMENSION carries.  */
  void enter (unsigned dimension);
  /* Whether DIMENSION is parallel once all the others are fixed.  */
  bool is_parallel_innermost (unsigned dimension) const;
};

/* STMTS, of which there must be some, have the coordinates of the source.  */
dependence_graph find_dependences (group stmts);

/* The pairs of an instance of A that touches a cell through IN_A and an
   instance of B that touches it through IN_B, in either order.  */
isl::map conflicts (const poly_stmt &a, const reference &in_a,
                    const poly_stmt &b, const reference &in_b);

/* PAIRS, with the names of the statements at FROM and TO on its tuples.  */
isl::map with_names (const isl::map &pairs, unsigned from, unsigned to);

} // namespace peepx::loops
