/* Turns the steps of a plan into GIMPLE, much as Graphite and Polly translate
   isl's AST: a loop for a loop and a branch for a branch.

     strips of 0..n-1, size 64        for (first = 0; first < n; first += 64)
       loop i over the strip            last = min (first + 63, n - 1);
         run S0 at (i)                  for (i = first; i <= last; i++)
                                          the assignment of S0

   Register tiles (tiles/) and loops that threads share (threads/) have writers
   of their own.  */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

/* Appends STEPS to the function of CONTEXT.  The symbols that they use and do
   not bind must be bound there, and afterwards the bindings are as before.  */
void write_steps (function_context &context, const code &steps);

} // namespace peepx::loops
