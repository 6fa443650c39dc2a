/* Turns each plan for a nest into a function of its own, and calls them in turn
   until one has run:

     if (!product.loops.0 (n, a, b, c))     packs, if it can get buffers
       product.loops.1 (n, a, b, c);        needs none

   The new code stands apart from the nest that it replaces, so that its frame
   is on the stack only while it runs, and so that the original loops, which
   small sizes still take, compile as they did before.  */

#pragma once

#include "loops/schedule/plan.h"
#include "loops/scop-trees.h"

namespace peepx::loops
{

/* The code for one plan.  Its functions are not yet part of the unit.  */
struct version
{
  tree function = NULL_TREE;
  /* What FUNCTION has teams of threads run.  */
  std::vector<tree> thread_functions;
  /* A test that is always true and leads to the call.  To make it false takes
     the version out.  */
  gcond *gate = nullptr;
  /* What the operands of its statements would take if all were spilled.  */
  unsigned operand_bytes = 0;
  /* For the remark and the report.  */
  std::string summary, listing;
};

/* Runs the first of PLANS that can run on edge WHERE, which the run-time check
   of SCOP dominates.  If none can, control goes to ORIGINAL.  */
std::vector<version> generate (const scop &scop, const scop_trees &trees,
                               const std::vector<plan> &plans, edge where,
                               basic_block original);

} // namespace peepx::loops
