/* Makes the loops and tests of a body the same for every lane.

     for (x = 0; x < n; x++)               x = 0 alone;
       for (u = x - 1; u <= x + 1; u++)    for (x = 1; x < n - 1; x++) in lanes
         if (0 <= u && u < n)                for (d = -1; d <= 1; d++)
           y[x] += a[u];                       y[x] += a[x + d];
                                           x = n - 1 alone;

   In all of these the lane is the first dimension of the statements.  */

#pragma once

#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

/* Counts from the lane each inner loop that slides along with it.  Returns
   whether there is one; other subscripts then move with the lane than did.  */
bool anchor_windows (group &stmts);

/* Runs of iterations, in their order.  Those that are empty have no
   statements.  */
struct bordered_loop
{
  group before, inside, after;
};

/* A guess at the iterations that no border cuts into.  */
std::optional<bordered_loop> split_off_borders (const group &stmts,
                                                const ast_context &where);

/* Binds the lane of STRIPS to the first dimension, and takes that away.  Fails
   unless the same instances are then left for every lane.  */
bool enter_lanes (lanes_step &strips, group &stmts, ast_context &where);

} // namespace peepx::loops
