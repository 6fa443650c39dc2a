/* std::min and std::max choose between addresses, which no subscript can
   express.  Choosing between the values means the same:

     p = a < b ? &a : &b;          x = a < b ? a : b;
     x = *p;  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Where a nest of the current function loads through a pointer that a branch
   has just chosen, moves the load onto the branches.  */
void split_chosen_loads ();

} // namespace peepx::loops
