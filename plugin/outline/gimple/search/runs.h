/* Copies that follow one another and differ only in their rows of the table
   become a loop:

       x = body (&rows[0], p, x);
       x = body (&rows[1], p, x);     =>    for (r = rows; r != rows + 3; r++)
       x = body (&rows[2], p, x);             x = body (r, p, x);

   A turn may also leave early, if all leave for one place.  That makes a loop
   of a state machine written as a long chain of like `if' blocks.  Copies in a
   run cost only their rows, so runs pay where single calls would not.  */

#pragma once

#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

/* Fills in which copies of POSSIBLE continue a run, and what each hands to the
   next.  Only runs of MIN_COPIES count.  Returns how many there are.  */
unsigned find_runs (const listing &code, plan &possible, unsigned min_copies);

} // namespace peepx::outline
