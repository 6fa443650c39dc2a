// Writes GIMPLE rules as patterns for GCC's match.pd.

#pragma once

#include "check/rules.h"

namespace peepx
{

std::string emit_match_pd (const rule_file &rules);

// Why emit_match_pd leaves R out, if it does.
std::optional<std::string> why_not_match_pd (const rule &r,
                                             const rule_file &rules);

} // namespace peepx
