/* What one more instruction in a block would cost, for -Os.

   Nothing in a unit says which of its loops the program spends its time in, so
   none may slow down by more than a few percent.  A block's share is how often
   it runs in one turn of its innermost loop, over all the instructions of that
   turn.  A function counts as a loop, since its callers may be one:

     for (...)           a turn takes 50 instructions, with its callees
       {
         step ();        one more here costs 2%
         if (rare)
           fail ();      and here 0.02%
       }

   A function that mostly calls others, and that no loop of the unit leads to,
   has a much smaller share.  Code that GCC knows to run once, or never, has no
   share.  Nor has any at -Oz, or any that a real profile finds not to be hot.
 */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

struct time_share
{
  /* The number of the loop within its function.  */
  unsigned loop = 0;
  uint32_t millionths = 0;
};

/* A block that is missing has no share.  */
using block_shares = std::unordered_map<const_basic_block, time_share>;

/* For the current function, in GIMPLE or in RTL.  It needs the flow graph.  */
block_shares time_shares ();

/* By how many millionths outlining may slow a loop down.  */
uint32_t time_allowed ();

} // namespace peepx::sharing
