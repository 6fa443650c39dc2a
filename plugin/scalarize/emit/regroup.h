/* Cuts the same bits into pieces of another size or type, as a store
   followed by loads would.  On a little-endian target:

     four u8 as a u32:     a | b << 8 | c << 16 | d << 24
     a u32 as two u16:     (u16) w, (u16) (w >> 16)

   This one mechanism serves for casts between vectors, for constructors and
   extractions, and for changes of form.  No other code but layout::shift_of
   has to know where the bytes of a word lie.  */

#pragma once

#include "scalarize/emit/lane-builder.h"

namespace peepx::scalarize
{

/* COUNT values of TYPE, read from OFFSET bits into SOURCE.  All of SOURCE has
   one size, which like that of TYPE is a power of two; OFFSET is a whole number
   of bytes.  A complex number may stand alone on either side.  */
pieces slice (lane_builder &out, const pieces &source, unsigned offset,
              tree type, unsigned count);

/* All of SOURCE as values of TYPE.  */
pieces regroup (lane_builder &out, const pieces &source, tree type);

/* Whether the bits of a mask of TYPE have a layout that all targets agree on:
   whole bytes a lane, or one bit a lane from the bottom of an integer.  */
bool mask_has_known_bits (tree type);

/* Integers that hold the bits of such a mask, given its LANES.  */
pieces bits_of_mask (lane_builder &out, tree type, pieces lanes);

/* The lanes of such a mask, whose bits start OFFSET bits into SOURCE.  */
pieces slice_mask (lane_builder &out, const pieces &source, unsigned offset,
                   tree type);

} // namespace peepx::scalarize
