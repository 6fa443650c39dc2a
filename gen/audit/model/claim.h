// What must hold of a peephole: its replacement leaves the same in each live
// register and in memory, goes on at the same place, and does nothing else that
// could be seen.

#pragma once

#include "audit/model/machine.h"

namespace peepx::audit
{

// The ways in which the emitted instructions of S could differ from the matched
// ones.
std::vector<fault> faults_of (scene &s, operations &meanings);

} // namespace peepx::audit
