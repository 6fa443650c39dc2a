// A proof takes the bits above a narrow result to mean nothing.  But where
// operations fill a word, GCC may count on them: on RV64 it reads (reg:DI a0)
// after a load of (reg:SI a0).  A pattern has to ask that it does not.

#pragma once

#include "check/rules.h"

#include <set>

namespace peepx
{

// The operands for which any of INSTANCES has to ask.
std::set<std::size_t> narrow_results (const std::vector<instance> &instances,
                                      const target_facts &target);

} // namespace peepx
