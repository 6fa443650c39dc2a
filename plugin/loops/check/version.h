/* Puts new code beside a region, which stays as it is for when a test fails.

                               tests ──fail──┐
        region        ──►        │           │
          │                   new code     region
                                 └──► join ◄─┘   */

#pragma once

#include "loops/check/tests.h"
#include "loops/detect/region.h"
#include "loops/extract/modelled-region.h"

namespace peepx::loops::modelling
{

/* Inserts TESTS before ORIGINAL, and has GENERATE put the new code on the edge
   that is taken when they pass.  That code may still decline, by going to the
   block that GENERATE is given.  Leaves SSA form, loops and dominators right.

   Returns the first test, which leads to ORIGINAL when it is true.  */
gcond *version_region (const region &original, modelled_region &modelled,
                       test_sequence &tests,
                       const std::function<void (edge, basic_block)> &generate);

} // namespace peepx::loops::modelling
