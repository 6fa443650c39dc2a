// The evidence for a set of rules, as text.

#pragma once

#include "evidence/measure.h"

namespace peepx
{

std::string evidence_table (const std::vector<rule_file> &, const evidence &);

} // namespace peepx
