/* The table that peepx-gen writes from the policy rules for both outliners.  */

#pragma once

#include <string_view>
#include <vector>

namespace peepx
{

/* `never-outline NAME...': functions whose calls stay where they are.  */
extern const std::vector<std::string_view> never_outlined_calls;

} // namespace peepx
