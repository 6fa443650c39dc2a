/* Turns the steps of a plan into GIMPLE, much as Graphite and Polly translate
   isl's AST: a loop for a loop and a branch for a branch.  Register tiles
   (tiles/) and loops that threads share (threads/) have writers of their own.
 */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

/* Appends STEPS to the function of CONTEXT, whose bindings stay as they were.
 */
void write_steps (function_context &context, const code &steps);

} // namespace peepx::loops
