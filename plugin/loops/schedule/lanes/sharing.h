/* How the iterations of a loop share each array, and so whether they can run in
   lock step.

     for (j...) {                          w: each iteration needs its own
       for (k...) w[k] = a[j][k];          b: each has cells of its own
       for (k...) b[j][k] = w[n - k];      s: all update it, in their order
       s += b[j][0];
     }  */

#pragma once

#include "loops/schedule/analysis/dependences.h"
#include "loops/schedule/code.h"

namespace peepx::loops
{

/* By array of MODEL, the home that it needs if dimension LANE of STMTS, which
   they all share, is to run in lanes.  Nothing if a dependence forbids that.
   A private array is only a guess, for plan_copies to confirm.  */
std::optional<std::vector<lane_home>>
find_sharing (const scop &model, const group &stmts, unsigned lane);

/* One access of a statement.  */
struct use
{
  const poly_stmt *stmt;
  const reference *place;
  bool is_store;
  /* Its cell may not exist, or not be stored to, unless the guard holds.  */
  bool is_guarded;
  /* A store that is made wherever the statement before did not make it.  */
  bool is_last_arm = false;
};

/* The accesses of STMTS to TARGET, with each statement's store last.  */
std::vector<use> uses_of (const scop &model, const group &stmts,
                          const array &target);

} // namespace peepx::loops
