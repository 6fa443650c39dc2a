// Works out the bookkeeping of an RTL rule.  The author writes as if all
// operands were distinct and nothing were read later; this adds the conditions
// under which that is as good as true.  For
//
//   t = x << m                         y = x << (m + n)
//   y = t << n           becoming
//
// it adds "t is dead afterwards, or is y".  Nothing here is trusted: the
// prover assumes these conditions and no others.

#pragma once

#include "check/rules.h"

namespace peepx
{

// KEPT holds the registers that the author says end with the same value.
std::vector<side_condition> derive (const instance &rule,
                                    const target_facts &target,
                                    const std::vector<expr> &kept);

} // namespace peepx
