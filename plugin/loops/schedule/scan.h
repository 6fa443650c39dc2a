/* Loops that visit every instance of a group, by isl's AST generator.  */

#pragma once

#include "loops/schedule/nest.h"

namespace peepx::loops
{

code scan_in_source_order (const graph &source, const site &where);

/* Nests the loops over the dimensions of BAND in ORDER, outermost first.
   Tasks get loops of their own wherever dependences allow.  If IS_BRIEF the
   loops are short and should stay small.  */
code scan_band (const graph &band, const std::vector<unsigned> &order,
                const site &where, bool is_brief = false);

} // namespace peepx::loops
