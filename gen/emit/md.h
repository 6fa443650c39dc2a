// Writes RTL rules as define_peephole2 patterns, for a back end to include.

#pragma once

#include "check/rules.h"

namespace peepx
{

// The target of RULES must not be GIMPLE.
std::string emit_md (const rule_file &rules);

} // namespace peepx
