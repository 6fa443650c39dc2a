/* Finds the regions that are worth sharing.  */

#pragma once

#include "outline/gimple/plan.h"

namespace peepx::outline
{

/* Plans for regions of CODE that do not overlap, best first.  Each saves more
   than MIN_BENEFIT.  */
std::vector<plan> find_plans (const listing &code, cost min_benefit,
                              phase when);

} // namespace peepx::outline
