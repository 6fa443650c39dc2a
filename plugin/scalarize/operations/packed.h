/* Elementwise operations on the packed form: on narrower vectors, or on
   several lanes in one word.

   The second is known as SIMD within a register.  Bitwise operations need
   nothing more.  Others must keep carries and shifted bits from crossing
   into the next lane, as in this sum of four bytes:

     low = (a & 0x7f7f7f7f) + (b & 0x7f7f7f7f);
     r = low ^ ((a ^ b) & 0x80808080);

   That is six instructions for four lanes, but the lanes need not be taken
   out and put back.  The plan weighs the one against the other.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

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
tree compute_piece (lane_builder &out, const operation &op,
                    const pieces &operands);

} // namespace peepx::scalarize
