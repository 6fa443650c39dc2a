/* Cuts the same bits into pieces of another size or type, as a store followed
   by loads would.  */

#pragma once

#include "scalarize/builder.h"

namespace peepx::scalarize
{

/* COUNT values of TYPE, read from OFFSET bits into SOURCE.  All of SOURCE has
   one size, which like that of TYPE is a power of two; OFFSET is a whole number
   of bytes.  A complex number may stand alone on either side.  */
pieces slice (builder &out, const pieces &source, unsigned offset, tree type,
              unsigned count);

/* All of SOURCE as values of TYPE.  */
pieces regroup (builder &out, const pieces &source, tree type);

/* Whether the bits of a mask of TYPE have a layout that all targets agree on:
   whole bytes a lane, or one bit a lane from the bottom of an integer.  */
bool mask_has_known_bits (tree type);

/* Integers that hold the bits of such a mask, given its LANES.  */
pieces bits_of_mask (builder &out, tree type, pieces lanes);

/* The lanes of such a mask, whose bits start OFFSET bits into SOURCE.  */
pieces slice_mask (builder &out, const pieces &source, unsigned offset,
                   tree type);

} // namespace peepx::scalarize
