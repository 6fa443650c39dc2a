/* Turns a plan into a function of its own, and calls it.

   The new code stands apart from the nest that it replaces, so that its
   scratch memory is on the stack only while it runs, and so that the original
   loops, which small sizes still take, compile as they did before.  */

#pragma once

#include "loops/schedule/plan.h"
#include "loops/scop-trees.h"

namespace peepx::loops
{

/* Runs PLAN on edge WHERE, which the run-time check of SCOP dominates.  */
void generate (const scop &scop, const scop_trees &trees, const plan &plan,
               edge where);

} // namespace peepx::loops
