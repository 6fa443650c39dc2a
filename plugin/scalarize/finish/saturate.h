/* Clamps lanes with one instruction, where the target has one.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* Returns whether it changed FN, whose virtual operands then need renaming.  */
bool use_saturating_instructions (function *fn);

} // namespace peepx::scalarize
