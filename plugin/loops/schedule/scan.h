/* Loops that visit every instance of a group, by isl's AST generator.  */

#pragma once

#include "loops/schedule/nest.h"

namespace peepx::loops
{

code scan_in_source_order (const graph &source, const site &where,
                           loop_kind kind = loop_kind::plain);

/* Nests the loops over the dimensions of BAND in ORDER, outermost first.
   Tasks get loops of their own wherever dependences allow.  All loops are
   of KIND, except that plain ones become independent where they are.  */
code scan_band (const graph &band, const std::vector<unsigned> &order,
                const site &where, loop_kind kind = loop_kind::plain);

} // namespace peepx::loops
