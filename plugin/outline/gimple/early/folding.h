/* Statements that inlining and constant propagation are yet to make cheaper.
   In a body they would keep the cost that they have now:

       static inline int scale (int x, int by) { return x / by; }
       ... scale (n, 8) ...           a shift once inlined, a division in a body
 */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* Whether the early optimizers are likely to do away with much of STMT.  */
bool may_fold_away (gimple *stmt);

/* Whether what inlining reveals may save STMT a call: of the library, for a
   division or a block of memory, or of its own function, which becomes a loop.
   In an early body that call would stay.  */
bool may_yet_become_cheaper (gimple *stmt);

} // namespace peepx::outline
