/* Moves lanes by constant indices without taking the packed form apart.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* For each lane of the result of the shuffle OP, the lane of its two inputs
   that it takes.  */
std::vector<unsigned> shuffle_indices (const operation &op);

/* The instructions that the shuffle OP takes on the packed form, or nothing if
   it cannot use it.  */
std::optional<unsigned> packed_shuffle_steps (const operation &op);

/* The pieces of the result of the shuffle OP, from those of both its
   inputs.  */
pieces shuffle_packed (lane_builder &out, const operation &op,
                       const pieces &inputs);

/* Sets lane INDEX to VALUE in PARTS, the packed form of a vector laid out as
   SHAPE.  */
void insert_packed (lane_builder &out, const layout &shape, pieces &parts,
                    unsigned index, tree value);

} // namespace peepx::scalarize
