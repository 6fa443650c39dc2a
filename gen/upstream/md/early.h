// An `early' rule as a pattern for the combine pass, before register
// allocation.  Combine substitutes each insn into the one that uses its result,
// so the match
//
//     t = x & k;  u = t | z;  y = u ^ w         is looked for as
//
//     y = ((x & k) | z) ^ w
//
// The replacement keeps its intermediate values in new pseudos, and sets only
// its result, last.  That is the case of the proof in which all registers are
// apart and the others are dead, so no condition on registers is left.

#pragma once

#include "upstream/md/pattern.h"

namespace peepx
{

// Why R cannot be such a pattern, if it cannot.
std::optional<std::string> why_not_early (const rule &r);

// Whether R asks to be one, and can.
bool is_for_combine (const rule &r);

// RULE as such a pattern has it, if it can be one.
instance early_instance (const instance &rule);

md_construct early_construct (const instance &rule);

peephole early_pattern_for (const instance &rule,
                            const pattern_context &context);

} // namespace peepx
