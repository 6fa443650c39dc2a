/* Chooses the regions that are worth sharing, best first.

   repeats/ offers each repeat of the text, longest saving first.  A repeat only
   says where copies may lie: the planner tries every length of it, with
   constants as arguments and in a table, drops the copies that would not pay,
   and answers with the best plan's saving.  Where some copies go on alike and
   others do not, it tries each such set further:

       A B C D   A B C D   A B X      "A B" three times, or "A B C D" twice  */

#pragma once

#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

/* Plans for regions of CODE that do not overlap, best first.  Each saves more
   than MIN_BENEFIT.  */
std::vector<plan> find_plans (const listing &code, cost min_benefit,
                              phase when);

} // namespace peepx::outline
