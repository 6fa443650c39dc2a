/* The tables that peepx-gen writes from the outliner's policy rules.  */

#pragma once

#include <string_view>
#include <vector>

#include "outline/sharing/policy.h"

namespace peepx
{

/* `constant-argument NAME N...': arguments, counted from 1, that may not
   become parameters of a shared body.  */
struct constant_arguments
{
  std::string_view name;
  std::vector<unsigned> positions;
};

extern const std::vector<constant_arguments> calls_with_constant_arguments;

} // namespace peepx
