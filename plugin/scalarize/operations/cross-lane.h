/* Operations whose result has other lanes than their operands: the
   widening, narrowing and reducing operations that the vectorizer makes,
   and comparisons of whole vectors.

     s = .REDUC_PLUS (v);          =>     s = ((v0 + v1) + v2) + v3;
     w = [vec_unpack_lo_expr] v;   =>     w0 = (long) v0;  w1 = (long) v1;

   They have no packed form.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

bool is_cross_lane (const operation &op);

/* The lanes of the result of OP, or its one scalar result.  OPERANDS holds the
   lanes of each vector operand, and each scalar operand alone.  */
pieces compute_across_lanes (lane_builder &out, const operation &op,
                             const std::vector<pieces> &operands);

} // namespace peepx::scalarize
