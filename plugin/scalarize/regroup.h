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

} // namespace peepx::scalarize
