/* Loops over unions of convex domains, without isl's AST generator, which would
   take most of the scheduler's time.

     S0: 0 <= i < n and u = 1              for i from 0 to n - 1
     S1: 0 <= k < i < n                      if u == 1
                                               S0
                                             for k from 0 to i - 1
                                               S1

   A loop has the bounds that hold for all its statements.  Each constraint that
   no loop has made sure of is tested, as far out as it can be.  Statements get
   separate loops if one constraint parts them, but no domain is ever cut.  */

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
   at level L is the symbol FIRST_COUNTER + 2 * L + 1.  Nothing if a domain has
   a stride or a division, or if a loop would do nothing without a test: isl
   cuts such a loop into pieces.  */
std::optional<code>
scan_convex (const group &stmts, const std::vector<stmt_schedule> &schedules,
             const std::vector<std::shared_ptr<const assignment>> &assignments,
             symbol first_counter, const ast_context &where);

} // namespace peepx::loops
