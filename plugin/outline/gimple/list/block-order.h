/* The order in which the blocks of a function are listed.

   GCC's own order depends on the history of a function and on guessed
   probabilities, so that equal code would be listed differently.  This one
   depends on the graph alone:

       if (a) { long arm } else { short arm }         condition, short arm,
       if (!a) { short arm } else { long arm }   =>   long arm, join  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* The blocks of the current function in a reverse postorder that keeps loops
   and the arms of a condition together, the shorter arm first.  Needs
   dominators.  */
std::vector<basic_block> structural_order ();

} // namespace peepx::outline
