/* How much stack the bodies take.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

/* For each function, the most that its bodies take beyond its own frame; for
   each body, all that it takes.  */
std::vector<int> stack_growth (const program &unit);

} // namespace peepx::machine
