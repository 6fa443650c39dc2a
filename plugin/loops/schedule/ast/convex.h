/* Loops over convex domains, without isl's AST generator, which takes most of
   the scheduler's time and is seldom needed.

     S0: 0 <= i < n                        for i from 0 to n - 1
     S1: 0 <= k < i < n                      S0
                                             for k from 0 to i - 1
                                               S1

   A loop takes the bounds of the statement with the most iterations.  That is
   exact if the loops inside keep the others from running too often.  */

#pragma once

#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{

/* When a statement runs, in the form of 2d + 1 dimensions: at each level its
   position among its siblings, and then a loop.  The second statement in the
   first loop over j, inside one over i, runs at [0, i, 0, j, 1].  */
struct stmt_schedule
{
  std::vector<unsigned> positions;
  std::vector<unsigned> dimensions;
  /* By level: the loop there carries no dependence.  */
  std::vector<bool> is_parallel;
};

/* Plain loops that run ASSIGNMENTS, those of STMTS, by SCHEDULES.  The counter
   at level L is the symbol FIRST_COUNTER + 2 * L + 1.  Nothing if that would
   need a test or a division.  */
std::optional<code>
scan_convex (const group &stmts, const std::vector<stmt_schedule> &schedules,
             const std::vector<std::shared_ptr<const assignment>> &assignments,
             symbol first_counter, const ast_context &where);

} // namespace peepx::loops
