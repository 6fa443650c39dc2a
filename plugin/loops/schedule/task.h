/* The scheduler's working form of a statement.  Its spaces have no names, so
   that statements can share coordinates.  */

#pragma once

#include "loops/model/scop.h"

namespace peepx::loops
{

struct reference
{
  const array *target = nullptr;
  isl::multi_aff subscripts;
  /* The element of scratch that holds the cell, for an expanded temporary.  */
  isl::aff slot;

  bool moves_with (unsigned dimension) const;
  /* How many elements on the next cell along DIMENSION lies, if known.  */
  std::optional<std::int64_t> step_along (unsigned dimension) const;
  bool is_contiguous_along (unsigned dimension) const;
  /* Whether each step along DIMENSION is likely to reach a new cache line.  */
  bool jumps_along (unsigned dimension) const;
  /* A temporary with a cell for each iteration but room for only one.  */
  bool lacks_room () const;
  bool is_same_cell (const reference &other) const;
  unsigned element_bytes () const;
};

struct task
{
  /* The statement of the model that it comes from, for dumps.  */
  unsigned origin = 0;
  isl::set domain;
  /* While the coordinates are those of the source, its loop for each.  All
     count upwards.  */
  std::vector<unsigned> loops;
  /* How many loops it had before it joined a deeper band.  */
  unsigned own_depth = 0;
  /* It holds a few instances at the edges of another, and gets plain loops. */
  bool is_border = false;
  /* Its innermost loop is an `omp simd' or the like, which GCC vectorizes even
     if that reorders a sum.  */
  bool is_simd = false;
  reference write;
  std::vector<reference> reads;
  /* What nodes of the kind `iterator' index.  */
  std::vector<isl::aff> counters;
  std::vector<node> nodes;
  unsigned value = 0;
  std::optional<unsigned> guard;
  location_t location = UNKNOWN_LOCATION;

  unsigned depth () const { return loops.size (); }
  /* The write, then the reads.  */
  std::vector<const reference *> references () const;
  /* Instances to the cells that they touch through PLACE.  */
  isl::map touches (const reference &place) const;
  /* Dimension DIMENSION as a function on the domain.  */
  isl::aff coordinate (unsigned dimension) const;
  /* For each node, whether its value changes along DIMENSION.  */
  std::vector<bool> nodes_moving_with (unsigned dimension) const;
  /* Whether it has a guard, and that changes along DIMENSION.  */
  bool guard_moves_with (unsigned dimension) const;
  /* Moves to new coordinates, of which OLD gives the present ones.  */
  void change_coordinates (const isl::multi_aff &old);
  /* Keeps the instances where DIMENSION equals VALUE, an affine function of
     the parameters, and drops that dimension.  */
  void fix (unsigned dimension, const isl::aff &value);
};

/* Tasks in the order of the source.  */
using group = std::vector<task>;

group tasks_of (const scop &scop);
unsigned depth_of (const group &tasks);
/* How many outer loops A and B share.  */
unsigned common_loops (const task &a, const task &b);
/* How many outer loops all of TASKS share.  */
unsigned common_loops (const group &tasks);
/* Whether TASK has as many dimensions of its own as its space has.  */
inline bool
is_solid (const task &task)
{
  return task.own_depth == task.depth ();
}

/* The first of the deepest tasks with the most reads.  */
const task &busiest (const group &tasks);

/* The number of values that DIMENSION of DOMAIN can take, if it has a bound
   that holds for all parameters.  */
std::optional<std::int64_t> constant_extent (const isl::set &domain,
                                             unsigned dimension);

/* Splits sums over windows that are cut off at the edges of their data.  The
   borders get loops of their own, numbered from UNUSED_LOOP on.  Returns
   whether there were any.  */
bool peel_borders (group &tasks, unsigned unused_loop);

constexpr std::int64_t longest_unrolled_loop = 7;

/* Unrolls short inner loops of constant length, so that a filter's window
   becomes one expression and the loops around it can be vectorized.  Returns
   whether there were any.  */
bool unroll_short_loops (group &tasks);

} // namespace peepx::loops
