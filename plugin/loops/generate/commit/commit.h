/* Makes the new code of a function part of the unit, less any that would take
   too much stack.  For a Cortex-M0, whose allowance is 256 bytes, say:

     product without the new code      112
     product with it                   120
     product.loops.0                   136      120 + 136 - 112 = 144: it stays

   Frames are mostly spills, which no one can foretell, so they are measured
   (frame-sizes.h).  A version that does not fit is withdrawn: its check is
   made to fail, and GCC's clean-up deletes the call.  An ordinary hosted build
   has room to spare, and leaves that to the program (late-check.h).  */

#pragma once

#include "loops/generate/generate.h"

namespace peepx::loops
{

/* Takes the versions that need too much stack out of NESTS and out of the
   current function, and adds the others to the unit.  Returns false in a copy
   of the compiler that measures frames, which must leave the pass at once.  */
bool commit (std::vector<new_code> &nests);

} // namespace peepx::loops
