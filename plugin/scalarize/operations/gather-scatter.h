/* Memory accesses whose lanes are not simply side by side: gathers, scatters,
   masked loads and stores, and the interleaving loads and stores of Arm.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* Whether OP is one of these, and the options let it be split.  */
bool is_gather_or_scatter (const operation &op);

/* Emits the accesses of OP, and returns the lanes that it loads.  OPERANDS
   holds the lanes of each vector operand, and each other operand alone.  */
pieces access_each_lane (lane_builder &out, const operation &op,
                         const std::vector<pieces> &operands);

} // namespace peepx::scalarize
