/* The tables that peepx-gen writes from the policy rules for the outliners.  */

#pragma once

#include <string_view>
#include <vector>

namespace peepx
{

/* `never-outline NAME...': functions whose calls stay where they are.  */
extern const std::vector<std::string_view> never_outlined_calls;

/* `constant-argument NAME N...': arguments, counted from 1, that may not
   become parameters of a shared body.  */
struct constant_arguments
{
  std::string_view name;
  std::vector<unsigned> positions;
};

extern const std::vector<constant_arguments> calls_with_constant_arguments;

} // namespace peepx
