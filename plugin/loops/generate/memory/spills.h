/* Guesses at what GCC will spill from the new loops.

   Before a loop, the vectorizer broadcasts each operand that the loop does not
   change.  Those that find no register go to the stack, a whole vector each:
   the 49 weights of a 7x7 filter take 3 KiB with AVX-512.  */

#pragma once

#include "loops/scop-trees.h"

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* What the operands of one loop of STEPS would take at most, if each were
   spilled as a vector.  */
unsigned operand_bytes (const scop_trees &trees, const code &steps);

/* The lanes to which the vectorizer should keep in LOOP, for its broadcasts to
   fit the stack allowance; 0 if any number will do.  */
unsigned most_lanes (const scop &scop, const scop_trees &trees,
                     const loop_step &loop);

} // namespace peepx::loops
