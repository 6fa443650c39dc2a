/* Undoes the scheduler's mixing of prologues and epilogues with other code.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

void gather_frame_code (const program &unit, routine &function);

} // namespace peepx::machine
