/* Operations on the packed form: on narrower vectors, or on several lanes in
   one word.  */

#pragma once

#include "scalarize/builder.h"
#include "scalarize/operation.h"

namespace peepx::scalarize
{

/* The instructions that the elementwise OP takes for each word of its result,
   or nothing if it cannot work on words.  */
std::optional<unsigned> steps_per_word (const operation &op);

/* Whether the elementwise OP can be applied to each subvector of its operands
   in turn.  */
bool splits_into_subvectors (const operation &op);

/* One piece of the result of the elementwise OP, from that piece of each vector
   operand.  */
tree compute_piece (builder &out, const operation &op, const pieces &operands);

/* For each lane of the result of the shuffle OP, the lane of its two inputs
   that it takes.  */
std::vector<unsigned> shuffle_indices (const operation &op);

/* The instructions that the shuffle OP takes on the packed form, or nothing if
   it cannot use it.  */
std::optional<unsigned> packed_shuffle_steps (const operation &op);

/* The pieces of the result of the shuffle OP, from those of both its
   inputs.  */
pieces shuffle_packed (builder &out, const operation &op, const pieces &inputs);

/* Sets lane INDEX to VALUE in PARTS, the packed form of a vector laid out as
   SHAPE.  */
void insert_packed (builder &out, const layout &shape, pieces &parts,
                    unsigned index, tree value);

} // namespace peepx::scalarize
