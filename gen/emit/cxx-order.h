// GCC keeps the operands of a commutative operator in an order of its own: the
// more complex one first, and a constant last.  A rule may say `p + i * 4' or
// `0 s< x', which no insn ever holds.

#pragma once

#include "check/rules.h"

namespace peepx
{

instance in_gcc_order (instance rule);

// The instances of an RTL rule, each followed by the same in GCC's order if the
// rule does not have that already.
std::vector<instance> with_gcc_order (const rule &);

// Whether a match may be spelt otherwise than in RULE.  A verbatim rule is the
// back end's own, and C++ that walks the insns counts on their shape.
bool may_be_respelt (const instance &rule);

} // namespace peepx
