/* Loops that visit every instance of a group.

     { [i, j] : 0 <= j <= i < n }          for j from 0 to n - 1
     in the order 1, 0                       for i from j to n - 1

   What isl cannot generate, or we cannot translate, fails the symbol table.  */

#pragma once

#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{

/* SOURCE has the coordinates of the source, and keeps its loops.  KIND is as
   below.  */
code scan_in_source_order (const dependence_graph &source,
                           const ast_context &where,
                           loop_kind kind = loop_kind::plain);

/* Nests the loops over the dimensions of BAND in ORDER, outermost first.
   Statements get loops of their own wherever dependences allow.  All loops are
   of KIND, except that plain ones become independent where they are.  */
code scan_band (const dependence_graph &band,
                const std::vector<unsigned> &order, const ast_context &where,
                loop_kind kind = loop_kind::plain);

} // namespace peepx::loops
