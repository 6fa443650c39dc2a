/* The option `count': has the program count how each check ends.

     if (n < 10)                       if (n < 10)
       the nest;                         product.count.0 (1), the nest;
     else if (c overlaps a)            else if (c overlaps a)
       the nest;                         product.count.0 (2), the nest;
     else                              else
       product.loops.0 (...);            product.loops.0 (...),
                                         product.count.0 (3);

   The counters of a nest are a file beside the unit's report, which the
   compiler writes.  The program maps it the first time that it counts, and adds
   to it atomically.  So it has nothing to write when it ends, however it ends,
   and threads, processes and runs add up by themselves.  */

#pragma once

#include "loops/generate/generate.h"

namespace peepx::loops
{

/* Counts the outcomes of NEST, and sets its `counts'.  Returns the function
   that counts, which is not yet part of the unit, or null if there is none.  */
tree count_outcomes (new_code &nest);

} // namespace peepx::loops
