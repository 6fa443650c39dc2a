// Writes a define_peephole2 as the clauses of a verbatim rule.

#pragma once

#include "import/outline.h"

namespace peepx
{

// Throws refusal.
std::string rule_clauses (const outline &patterns, const std::string &condition,
                          const std::string &preparation,
                          const back_end &definitions,
                          const target_facts &target);

} // namespace peepx
