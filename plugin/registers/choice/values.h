/* Which webs hold the same value, and which cannot share a place.  */

#pragma once

#include "registers/choice/code.h"

namespace peepx::registers
{

/* Fills in the value of each operand, and of each web at the start of each
   block.  */
void number_values (code &);

/* By web, those that need another place.  */
using conflict_graph = std::vector<std::vector<int>>;

/* Needs the values.  It also finds the holders of each step, and takes from
   each web the places that a call or a pinned web denies it.  */
conflict_graph find_conflicts (code &);

} // namespace peepx::registers
