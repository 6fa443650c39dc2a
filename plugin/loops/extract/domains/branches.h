/* Walks through a region once, and finds when each block runs.  An affine
   branch narrows the domain; a branch on data adds to the guard.  */

#pragma once

#include "loops/extract/domains/loop-bounds.h"

namespace peepx::loops::modelling
{

/* Fills in the domain table of SHARED; false if the region is refused.

   The branches in DATA_TESTS count as branches on data even if they are affine.
   Where more must be treated so, they are added to it and the walk fails: the
   caller should then start again with a new context.  */
bool find_domains (context &shared, evolver &values,
                   condition_analysis &conditions,
                   std::set<const gimple *> &data_tests);

} // namespace peepx::loops::modelling
