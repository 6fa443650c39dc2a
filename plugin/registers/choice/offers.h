/* Adds webs that cost nothing as they stand, and give the search more to
   choose from.  */

#pragma once

#include "registers/choice/code.h"

namespace peepx::registers
{

/* Offers a bridge to each step from FIRST_STEP on that loads or copies a value
   which another web had shortly before.  Needs the values.  */
void offer_bridges (code &, int first_step);

/* Gives a stand-in to each operand of the steps WIDE that is in a register
   which short encodings cannot name.  */
void offer_stand_ins (code &, const std::vector<int> &wide);

} // namespace peepx::registers
