/* Whether the advice that goes with a cause is worth giving for one nest.

     for (j...) for (i...) a[i][j] = f (a[i][j]);     let f be inlined
     for (i...) for (j...) a[i][j] = f (a[i][j]);     nothing: the order is the
                                                      best already

   A refused nest has no model, so this goes by the look of its accesses.  It
   only reads the function.  */

#pragma once

#include "support/gcc.h"

#include "loops/refusal.h"

namespace peepx::loops
{

/* What the author could do about REASON, if that can be done to NEST and is
   likely to get it rescheduled; otherwise empty.  */
std::string advice_for (loop_p nest, const refusal &reason);

} // namespace peepx::loops
