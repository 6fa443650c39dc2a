/* What a plan requires beyond the run-time check: conditions that are not
   affine, or that depend on data.

     if (k * k * channels <= 7936 && no a[i][k] is zero)
       the plan;
     else
       return false;

   They are tested before the new function stores anything, so its caller can
   still run the source.  */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

bool has_requirements (const code &steps);

/* Whether all the requirements of STEPS are met, however deep they lie.  */
tree meets_requirements (function_context &context, const code &steps);

} // namespace peepx::loops
