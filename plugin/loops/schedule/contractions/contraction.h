/* Finds contractions: a box of cells, each with a sum of its own.

     for (y...) for (o...) {               free dimensions: y, o
       t = bias[o];                        before
       for (v...) for (z...)               term dimensions: v, z
         t += in[y + v][z] * w[o][v][z];   the update
       out[y][o] = max (t, 0);             after
     }

   No cell depends on another, so they can be taken in any order.  That is told
   from the subscripts alone.  A sum may therefore also live in a work array
   that an outer loop reuses, whose dependences would forbid any new order.  */

#pragma once

#include "loops/schedule/ast/symbols.h"

namespace peepx::loops
{

/* A constraint FUNCTION >= 0 that bounds one dimension.  */
struct limit
{
  isl::aff function;
  bool is_lower = false;
  /* The free dimension that moves it, if it bounds a term dimension.  */
  std::optional<unsigned> moved_by;
};

/* All statements have the coordinates of the update.  */
struct contraction
{
  poly_stmt update;
  group before, after;
  std::vector<unsigned> free, terms;
  /* A box along the free dimensions, without bounds along the others.  */
  isl::set cells;
  /* By dimension.  */
  std::vector<std::vector<limit>> limits;
  /* Several cells take turns in one element of memory.  */
  bool shares_elements = false;

  /* The free dimension on which the range of dimension TERM depends.  */
  std::optional<unsigned> mover_of (unsigned term) const;
  bool moves_window (unsigned dimension) const;
};

/* STMTS as a contraction, if all of them make one.  */
std::optional<contraction> find_contraction (const group &stmts);

/* The constraints of SET, each as a function that is at least zero.  Nothing
   unless it is convex, and divides only parameters.  */
std::optional<std::vector<isl::aff>> inequalities_of (const isl::set &set);

/* What the domain of STMT asks of a point beyond being one of CELLS.  */
std::optional<std::vector<isl::aff>> conditions_of (const poly_stmt &stmt,
                                                    const isl::set &cells);

/* The factor of DIMENSION in FUNCTION.  */
isl::val coefficient (const isl::aff &function, unsigned dimension);

} // namespace peepx::loops
