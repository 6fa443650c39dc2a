// Every way in which the register operands of a rule can share hard registers.

#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace peepx::prove
{

struct register_need
{
  unsigned span = 1;     // How many consecutive registers it takes.
  bool is_flags = false; // Flags share only with flags.
  bool is_alone = false; // Known to share with nothing.
  bool is_named = false; // One particular register, whose number may be known.
  std::optional<unsigned> number;
};

// Registers are numbered from 0 with no gaps.  Needs that overlap, directly or
// through others, form a group; the order of the groups means nothing.
struct placement
{
  std::vector<unsigned> first; // For each need.
  std::vector<unsigned> group; // For each register.
};

// Calls VISIT with each placement of NEEDS, starting with the one in which
// nothing is shared, until it returns false.  Returns whether it never did.
bool for_each_placement (const std::vector<register_need> &needs,
                         const std::function<bool (const placement &)> &visit);

} // namespace peepx::prove
