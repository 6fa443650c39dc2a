/* The run-time check that guards the new code.  */

#pragma once

#include "loops/check/tests.h"
#include "loops/model/build.h"

namespace peepx::loops::modelling
{

/* Adds to TESTS that the parameters lie in WORTHWHILE, first of all, and then
   the preconditions of REGION.  Sets the values of the parameters, bases and
   strides in its trees, but for the bases of live-outs.  */
std::optional<refusal> build_check (modelled_region &region,
                                    const isl::set &worthwhile,
                                    test_sequence &tests);

/* Writes to FILE what the check confirms beyond scop::assumed.  */
void dump_preconditions (FILE *file, const modelled_region &region);

} // namespace peepx::loops::modelling
