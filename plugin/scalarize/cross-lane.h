/* Operations whose result has other lanes than their operands: the widening,
   narrowing and reducing operations that the vectorizer makes, and comparisons
   of whole vectors.  */

#pragma once

#include "scalarize/builder.h"
#include "scalarize/operation.h"

namespace peepx::scalarize
{

bool is_cross_lane (const operation &op);

/* The lanes of the result of OP, or its one scalar result.  OPERANDS holds the
   lanes of each vector operand, and each scalar operand alone.  */
pieces compute_across_lanes (builder &out, const operation &op,
                             const std::vector<pieces> &operands);

} // namespace peepx::scalarize
