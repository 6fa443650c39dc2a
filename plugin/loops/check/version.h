/* Puts new code beside a region, which stays as it is for when a test fails.

                               tests ──fail──┐
        region        ──►        │           │
          │                   new code     region
                                 └──► join ◄─┘   */

#pragma once

#include "loops/check/tests.h"
#include "loops/model/build.h"

namespace peepx::loops::modelling
{

/* Inserts TESTS before ORIGINAL, and has GENERATE put the new code on the edge
   that is taken when they pass.  Leaves SSA form, loops and dominators right.
 */
void version_region (const region &original, modelled_region &modelled,
                     test_sequence &tests,
                     const std::function<void (edge)> &generate);

} // namespace peepx::loops::modelling
