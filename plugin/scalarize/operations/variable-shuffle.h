/* Picks lanes by indices that are not known until run time.  */

#pragma once

#include "scalarize/emit/values.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* LANES[INDEX], with INDEX taken modulo the number of lanes, as a tree of
   selects.  */
tree select_lane (lane_builder &out, pieces lanes, tree index);

/* The lanes of the result of OP, a shuffle by a variable mask.  */
pieces shuffle_by_variable (lane_builder &out, value_table &values,
                            const operation &op);

} // namespace peepx::scalarize
