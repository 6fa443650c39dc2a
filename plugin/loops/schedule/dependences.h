/* Which instances must stay in order: any two that touch one cell, if either
   writes it.  */

#pragma once

#include "loops/schedule/task.h"

namespace peepx::loops
{

struct dependence
{
  /* Positions in a group.  */
  unsigned from = 0, to = 0;
  /* Earlier instances of FROM to later ones of TO; not empty.  */
  isl::map pairs;
};

/* Sets of positions in a group.  */
using partition = std::vector<std::vector<unsigned>>;

/* Tasks together with the order that they must keep.  */
struct graph
{
  group tasks;
  std::vector<dependence> dependences;

  /* The tasks at POSITIONS, which ascend, and the dependences among them.  */
  graph subgraph (const std::vector<unsigned> &positions) const;
  /* The strongly connected components, in an order in which they can run that
     is close to the source's.  Users of a temporary that lacks room stay
     together.  */
  partition components () const;
  /* The same, but tasks that share a call stay together too.  */
  partition clusters () const;

  /* These take a dimension that all tasks have.  */

  /* No dependence runs backwards along DIMENSION.  */
  bool is_forward (unsigned dimension) const;
  /* No dependence moves along DIMENSION.  */
  bool is_parallel (unsigned dimension) const;
  /* Drops the dependences that a loop over DIMENSION satisfies.  */
  void enter (unsigned dimension);
  /* Whether DIMENSION is parallel once all the others are fixed.  */
  bool is_parallel_innermost (unsigned dimension) const;
};

/* TASKS must have the coordinates of the source.  */
graph find_dependences (group tasks);

bool is_empty (const isl::map &map);
/* The pairs of an instance of A that touches a cell through IN_A and an
   instance of B that touches it through IN_B.  */
isl::map conflicts (const task &a, const reference &in_a, const task &b,
                    const reference &in_b);

} // namespace peepx::loops
