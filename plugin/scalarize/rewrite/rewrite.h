/* Carries out a plan.  */

#pragma once

#include "scalarize/plan/plan.h"

namespace peepx::scalarize
{

/* Replaces the operations that STEPS splits.  Virtual operands are left for the
   caller to update.  */
void rewrite (function *fn, const plan &steps);

} // namespace peepx::scalarize
