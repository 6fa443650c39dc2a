/* Keeps the instructions that sites add within a share of each loop's time; see
   sharing/time-shares.h.  A site in a body runs for all of that body's users,
   and so is charged to each of their loops.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* Where INSN of OWNER spends time.  */
std::vector<time_share> shares_of (const routine &owner,
                                   const instruction &insn);

/* The added instructions of one plan, until it is carried out.  */
class time_bill
{
public:
  /* Adds COUNT instructions at INSN of OWNER, if each loop can afford them.  */
  bool add (const program &unit, const routine &owner, const instruction &insn,
            unsigned count);

  void pay (program &unit) const;

private:
  /* In millionths, by loop.  */
  std::map<uint32_t, int64_t> amounts;
};

} // namespace peepx::machine
