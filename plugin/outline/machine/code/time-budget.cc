#include "outline/machine/code/time-budget.h"

namespace peepx::machine
{

std::vector<time_share>
shares_of (const routine &owner, const instruction &insn)
{
  std::vector<time_share> shares = owner.user_times;
  if (insn.time.millionths > 0)
    shares.push_back (insn.time);
  return shares;
}

bool
time_bill::add (const program &unit, const routine &owner,
                const instruction &insn, unsigned count)
{
  const std::vector<time_share> shares = shares_of (owner, insn);
  for (const auto &[loop, millionths] : shares)
    if (amounts[loop] + int64_t (count) * millionths > unit.time_left[loop])
      return false;
  for (const auto &[loop, millionths] : shares)
    amounts[loop] += int64_t (count) * millionths;
  return true;
}

void
time_bill::pay (program &unit) const
{
  for (const auto &[loop, amount] : amounts)
    unit.time_left[loop] -= amount;
}

} // namespace peepx::machine
