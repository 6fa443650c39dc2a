/* Tells the inliner what a call costs when its vectors have no registers.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* Asks for FN to be inlined everywhere if its body, as lanes, is no larger
   than the code that hands its vectors over.  */
void inline_if_cheaper_than_call (function *fn);

} // namespace peepx::scalarize
