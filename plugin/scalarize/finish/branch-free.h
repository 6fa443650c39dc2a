/* Keeps GCC from expanding the work on a lane as a branch.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* Rewrites as arithmetic each select, comparison, minimum, maximum and absolute
   value of FN for which GCC would emit a jump, unless the vector code had one
   too.  No pass that folds GIMPLE may follow, since it would recognize the
   arithmetic and undo this.  */
void keep_branch_free (function *fn);

} // namespace peepx::scalarize
