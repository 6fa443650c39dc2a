/* Finds the shape of a register tile for a statement, from its accesses alone.

   The statement must update one cell all along some dimension, the depth.  A
   block of such cells, some rows by some lanes, then stays in registers.  What
   does not vary with the row is computed once, in a panel, and loaded as
   vectors; what does not vary with the lane is computed once a row and
   broadcast.  Each cell is a lane of its own, so no sum is ever reordered.

                    lanes: j
                  ┌───────────┐
       depth: k   │  b[k][j]  │  by lane and depth: packed
                  └───────────┘
     ┌─────────┐  ┌───────────┐
     │ a[i][k] │  │  c[i][j]  │  rows: i
     └─────────┘  └───────────┘
      broadcast    in registers  */

#pragma once

#include "loops/schedule/analysis/dependences.h"
#include "loops/schedule/cost/register-tile.h"

namespace peepx::loops
{

/* A statement as a kernel runs it; see the flags of the same names there.  */
struct kernel_form
{
  poly_stmt body;
  bool stores_only_changes = false;
  bool gives_up_on_nan = false;
};

/* SOURCE itself, if it needs no rewriting or allows none.  */
kernel_form form_for_kernel (const poly_stmt &source);

/* Whether STMT can run without a branch or a call.  */
bool is_tileable (const machine &target, const poly_stmt &stmt);

/* The cheapest tile for STMT, if any is worth having.  It looks at no
   dependence: that is for the caller.  */
std::optional<tile_design> design_tile (const environment &env,
                                        const poly_stmt &stmt);

/* The statement at AT as a kernel of DESIGN, still without assignment and
   stretches.  Nothing if it does not fit the design, or if BAND writes what the
   kernel would pack between two of its uses.  */
std::optional<kernel> kernel_for (const machine &target,
                                  const dependence_graph &band, unsigned at,
                                  const tile_design &design);

} // namespace peepx::loops
