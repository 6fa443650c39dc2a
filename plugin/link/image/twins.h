/* Finds functions that have the same code.  Calls of one then go to its twin,
   while its address stays its own.  So no comparison of addresses can tell, and
   --gc-sections drops a function whose address nothing has taken.  */

#pragma once

#include "link/image/functions.h"

namespace peepx::link
{

/* For each function whose calls can go elsewhere, where to.  */
using twin_map = std::map<definition, definition>;

/* Takes from FUNCTIONS those that the linker is then expected to drop.  */
twin_map fold_twins (const inputs &, const symbol_table &,
                     std::vector<live_function> &functions);

} // namespace peepx::link
