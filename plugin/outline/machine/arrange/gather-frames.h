/* Undoes the scheduler's mixing of prologues and epilogues with other code.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* Reorders the code of FUNCTION, and keeps its liveness up to date.  The change
   is written only if the function comes to have a site.  */
void gather_frame_code (const program &unit, routine &function);

} // namespace peepx::machine
