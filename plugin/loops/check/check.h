/* The run-time check that guards the new code.

     preconditions                        tests, in order
     worthwhile: n >= 24                  n >= 24
     p0 = m->cols, read if n > 0          p0 = m->cols, and |p0| < 2^31
     c stays within its rows              |p0| > n - 1
     c does not overlap a                 a - c >= bytes of c,
                                          and c - a >= bytes of a

   The first test that fails leads to the original nest, so each may rely on
   those before it.  That is what makes the load of m->cols safe.

   The tests are built apart from the function (tests.h), so that a region can
   still be refused without trace. generate/ then inserts them.  */

#pragma once

#include "loops/check/tests.h"
#include "loops/extract/modelled-region.h"
#include "loops/refusal.h"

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
