// From the text of a rule file to its checked form.

#pragma once

#include "check/rules.h"

namespace peepx
{

// Null after an error.  SOURCE must outlive the result.
std::optional<rule_file> read_rules (const source_file &source,
                                     diagnostics &report);

} // namespace peepx
