// Brings a typed rule into the shape that GCC's code has, and names the parts
// of its match that the rest of the rule refers to.

#pragma once

#include "check/rules.h"

namespace peepx
{

// Both throw input_error.
void shape_rtl (instance &rule);

// RULE in each order of its commutative operands, the written one first.
std::vector<instance> shape_gimple (instance rule);

} // namespace peepx
