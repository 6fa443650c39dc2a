/* std::min and std::max choose between addresses, which no subscript can
   express.  Choosing between the values means the same:

     p = a < b ? &a : &b;          x = a < b ? a : b;
     x = *p;  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Whether NEST loads through a pointer that a branch has just chosen.  */
bool has_chosen_loads (loop_p nest);

/* Moves such loads onto the branches.  Afterwards
   execute_update_addresses_taken frees the temporaries that were pointed to. */
void split_chosen_loads (loop_p nest);

} // namespace peepx::loops
