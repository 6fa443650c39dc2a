/* Reorders independent instructions so that more of them repeat.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* Works on the functions of UNIT, not on its bodies.  An instruction moves past
   at most REACH others, and never past a label, a branch or a change of unwind
   state.  Liveness is kept up to date.  The time is linear in the unit.  */
void arrange_repeats (program &unit, unsigned reach);

} // namespace peepx::machine
