/* Rewrites of the statements that come before any dependence is computed.  Each
   keeps the order in which every cell is updated, and leaves a group that could
   have been written so in the source.  Neither is a gain in itself: they bring
   out the loops that a tactic can use.  */

#pragma once

#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

/* Takes out the guards that only skip zeros.  Returns the requirements that
   they hold.  */
code assume_guards (group &stmts, const ast_context &where);

/* Merges the loops over blocks of a sum with the loops inside them, and rolls
   up unrolled copies.  New loops are numbered from UNUSED_LOOP on, which
   advances.  Returns whether there were any.  */
bool undo_blocking (group &stmts, unsigned &unused_loop);

/* Splits sums over windows that are cut off at the edges of their data.  The
   borders get loops of their own, numbered from UNUSED_LOOP on.  Returns
   whether there were any.  */
bool peel_borders (const environment &env, group &stmts, unsigned unused_loop);

constexpr std::int64_t longest_unrolled_loop = 7;

/* Unrolls short inner loops of constant length, so that a filter's window
   becomes one expression and the loops around it can be vectorized.  Returns
   whether there were any.  Neighbours that can be one statement become one in
   any case.  */
bool unroll_short_loops (const environment &env, group &stmts);

} // namespace peepx::loops
