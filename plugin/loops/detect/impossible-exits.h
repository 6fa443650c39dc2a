/* Exits that the source promises are never taken.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Folds the tests that leave a nest of FN only for __builtin_unreachable, where
   they keep it from being a SCoP.  Returns whether there were any; the CFG then
   needs cleaning.  */
bool fold_impossible_exits (function *fn);

} // namespace peepx::loops
