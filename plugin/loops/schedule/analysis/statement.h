/* The scheduler's working form of a statement.

   Unlike a statement of the SCoP, it changes as a schedule takes shape: it is
   moved to skewed coordinates, narrowed to a tile, or loses a loop that has
   been placed.  Its spaces have no names, so that several statements can share
   coordinates, and all its loops count upwards.

     for (i = n - 1; i >= 0; i--)          domain  { [i] : -n < i <= 0 }
       b[i] = a[i + 1];                    write   { [i] -> [-i] } of b
                                           read    { [i] -> [1 - i] } of a  */

#pragma once

#include "loops/scop/scop.h"

namespace peepx::loops
{

/* One access of a statement, in the statement's present coordinates.  */
struct reference
{
  /* Points into scop::arrays.  */
  const array *target = nullptr;
  isl::multi_aff subscripts;
  /* The element of scratch that holds the cell, for an expanded temporary.  */
  isl::aff slot;
  /* As in `access'.  */
  bool is_guarded = false;

  const scalar_type &type () const { return *target->element; }
  unsigned element_bytes () const { return type ().bytes; }
  bool is_in_memory () const { return target->kind == storage::memory; }

  /* Whether any subscript depends on DIMENSION.  */
  bool moves_with (unsigned dimension) const;
  /* How many elements on the next cell along DIMENSION lies, if known.  For
     a[i][2 * j] it is 2 along j, and unknown along i unless rows have a
     constant length.  */
  std::optional<std::int64_t> step_along (unsigned dimension) const;
  bool is_contiguous_along (unsigned dimension) const;
  /* Whether each step along DIMENSION is likely to reach a new cache line.  */
  bool jumps_along (unsigned dimension) const;
  /* Whether it is a temporary that the model gives a cell for each iteration,
     while the code has one scalar for them all.  Dependences do not show that
     reuse, so its users must stay in one loop until it has been expanded.  */
  bool is_unexpanded () const;
  /* Whether the subscripts are plainly the same; false when in doubt.  */
  bool is_same_cell (const reference &other) const;
};

struct poly_stmt
{
  /* The statement of the SCoP that it comes from.  */
  unsigned origin = 0;
  isl::set domain;
  /* While the coordinates are those of the source, its loop for each.  */
  std::vector<unsigned> loops;
  /* How many loops it had before it joined a deeper band.  */
  unsigned own_depth = 0;
  /* It holds a few instances at the edges of another, and gets plain loops. */
  bool is_border = false;
  /* Its innermost loop is an `omp simd' or the like, which GCC vectorizes even
     if that reorders a sum.  */
  bool is_simd = false;
  /* These and the nodes are as in `statement'.  */
  std::vector<reference> reads, writes, may_writes;
  /* What nodes of the kind `iterator' index.  */
  std::vector<isl::aff> counters;
  std::vector<node> nodes;
  unsigned value = 0;
  std::optional<unsigned> guard;
  semantics rules;

  unsigned depth () const { return loops.size (); }
  /* Its first store, of either kind.  The analyses take any number, but tactics
     are given only statements with one.  */
  const reference &write () const
  {
    return writes.empty () ? may_writes.front () : writes.front ();
  }
  /* The stores, then the reads.  */
  std::vector<const reference *> references () const;
  std::vector<reference *> references ();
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

/* Statements in the order of the source.  */
using group = std::vector<poly_stmt>;

/* The statements of SCOP that ever run.  They point into it.  */
group statements_of (const scop &scop);

/* The depth of the deepest of STMTS.  */
unsigned depth_of (const group &stmts);
/* How many outer loops A and B share.  */
unsigned common_loops (const poly_stmt &a, const poly_stmt &b);
/* How many outer loops all of STMTS share.  There must be some statements.  */
unsigned common_loops (const group &stmts);

/* Whether STMT has as many loops of its own as its space has dimensions.  In a
   band over i, j and k, `c[i][j] = 0' fills only one plane.  */
inline bool
is_full_dimensional (const poly_stmt &stmt)
{
  return stmt.own_depth == stmt.depth ();
}

/* The statement that takes most of the time, as far as can be told without
   sizes: the first of the deepest with the most reads.  */
const poly_stmt &dominant (const group &stmts);

/* Whether one of STMTS stores to a temporary that is still unexpanded.  */
bool has_unexpanded_temporary (const group &stmts);

/* The number of values that DIMENSION of DOMAIN can take, if it has a bound
   that holds for all parameters.  */
std::optional<std::int64_t> constant_extent (const isl::set &domain,
                                             unsigned dimension);

/* Whether STMT reads its own cell, and keeps to it along DIMENSION, as
   `c[i][j] += ...' does along k.  Such a reduction is called a sum here,
   whatever its operation.  */
bool reduces_along (const poly_stmt &stmt, unsigned dimension);

/* Those of the first COUNT dimensions along which STMT reduces.  */
std::vector<unsigned> reduction_dimensions (const poly_stmt &stmt,
                                            unsigned count);

/* Whether GCC may reorder the sums of STMT, and so vectorize along them.  */
bool is_reorderable (const poly_stmt &stmt);

/* Whether plain loops would sum, one term after another, what the source lets
   GCC sum in vectors.  Such statements must get a register tile, or stay in the
   loops of the source.  */
bool has_simd_sum (const group &stmts);

} // namespace peepx::loops
