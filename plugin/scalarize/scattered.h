/* Memory accesses whose lanes are not simply side by side: gathers, scatters,
   masked loads and stores, and the interleaving loads and stores of Arm.  */

#pragma once

#include "scalarize/builder.h"
#include "scalarize/operation.h"

namespace peepx::scalarize
{

bool is_scattered_access (const operation &op);

/* Emits the accesses of OP, and returns the lanes that it loads.  OPERANDS
   holds the lanes of each vector operand, and each other operand alone.  */
pieces access_each_lane (builder &out, const operation &op,
                         const std::vector<pieces> &operands);

} // namespace peepx::scalarize
