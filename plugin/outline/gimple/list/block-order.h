/* The order in which the blocks of a function are listed.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* The blocks of the current function in a reverse postorder that keeps loops
   and the arms of a condition together, the shorter arm first.  Needs
   dominators.  */
std::vector<basic_block> structural_order ();

} // namespace peepx::outline
