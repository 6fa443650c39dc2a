/* How much stack the bodies take, for sharing/stack-usage.h.  What a body
   pushes for its caller, as a prologue does, is in that function's own
   figure.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* For each function, the most that its bodies take beyond its own frame; for
   each body, all that it takes.  */
std::vector<int> stack_growth (const program &unit);

} // namespace peepx::machine
