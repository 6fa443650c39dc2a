/* Which instructions of a routine may follow which.  A fence may lead anywhere
   and be reached from anywhere, so its users stop at one.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::link
{

struct control_flow
{
  control_flow (const machine::program &, const machine::routine &);

  /* By the index of an instruction.  A branch to a place that is not known
     leads to the fence that ends the routine.  */
  std::vector<std::vector<uint32_t>> successors, predecessors;
};

} // namespace peepx::link
