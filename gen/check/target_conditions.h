// The side conditions that keep a rule from code and targets on which algebra
// is not enough: byte order, alignment, the stack and wide registers.

#pragma once

#include "check/rules.h"

namespace peepx
{

std::vector<side_condition> target_conditions (const instance &rule,
                                               const target_facts &target);

}
