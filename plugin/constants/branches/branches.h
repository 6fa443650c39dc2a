/* The steps that make a function's jumps fewer and shorter, in their order.
   They run once GCC has given the blocks an order of its own.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

void lift_short_blocks (function *);
void place_blocks (function *);
void relay_far_jumps (function *);
void narrow_jump_tables (function *);

} // namespace peepx::constants
