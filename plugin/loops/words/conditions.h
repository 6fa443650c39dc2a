/* What a run-time check requires, in the terms of the source:

     n >= 48 and c overlaps neither a nor b

   These spend isl operations, so they must not be called under a budget: the
   code would then depend on whether remarks were asked for.  */

#pragma once

#include "loops/check/requirement.h"
#include "loops/extract/modelled-region.h"

namespace peepx::loops
{

/* What must be true of REGION for a test with the purpose WHY to pass.  */
std::string requirement_text (const modelling::modelled_region &region,
                              const modelling::requirement &why);

/* The same for ALL the tests of a check, as one clause.  It leaves out what
   only sizes of tens of thousands or misaligned pointers can fail, and is empty
   if nothing else is tested.  */
std::string condition_text (const modelling::modelled_region &region,
                            const std::vector<modelling::requirement> &all);

} // namespace peepx::loops
