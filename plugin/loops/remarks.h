/* What the pass tells the user about each nest:

     nest rescheduled: register tiles of 6x8, packing; predicted 9.1 times as
       fast; runs when n >= 10 and c overlaps neither a nor b
     nest left as it is: a subscript depends on data: `*_7 = _9' at line 4  */

#pragma once

#include "loops/generate/generate.h"
#include "loops/refusal.h"

namespace peepx::loops
{

/* Says why NEST, of the current function, is left alone.  */
void remark_refusal (loop_p nest, const refusal &reason);

/* Says what became of CODE, which has been through `commit'.  */
void remark_outcome (const new_code &code);

} // namespace peepx::loops
