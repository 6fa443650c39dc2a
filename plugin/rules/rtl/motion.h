// Bringing together two insns that others keep apart.
//
// The first scheduler and the register allocator leave related insns a little
// way from each other, where a define_peephole2 cannot see them:
//
//     t = x << 2;             a = 7;
//     a = 7;          as      t = x << 2;
//     y = t << 3;             y = t << 3;
//
// Nothing is moved to find a match.  If a rule fires, its new insns go where
// the pair would have met.

#pragma once

#include "rules/rtl/window.h"

namespace peepx::rules
{

// A later insn that a rule may be shown right after an earlier one.
struct partner
{
  std::size_t position;
  motion how;
};

// The partners of STEPS[FIRST], nearest first.  Each shares a register with
// it and is not next to it.
std::vector<partner> partners_of (const std::vector<step> &steps,
                                  std::size_t first);

} // namespace peepx::rules
