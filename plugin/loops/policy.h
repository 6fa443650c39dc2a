/* The tables that peepx-gen writes from the policy rules of the loop pass.  */

#pragma once

#include <string_view>
#include <vector>

namespace peepx
{

/* `scop-call NAME...': functions that a SCoP may call, if they are const.  */
extern const std::vector<std::string_view> scop_calls;

} // namespace peepx
