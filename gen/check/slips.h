// Warns of a rule that is right, but probably not what its author meant.

#pragma once

#include "check/rules.h"
#include "syntax/tree.h"

namespace peepx
{

void warn_of_likely_slips (const syntax::rule &written,
                           const std::vector<instance> &instances,
                           const target_facts &target, diagnostics &report);

} // namespace peepx
