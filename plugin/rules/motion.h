// Bringing together two insns that others keep apart.

#pragma once

#include "rules/window.h"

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
