/* Lets a kernel run on the tiles that a diagonal cuts.

     for (i...)                         lanes j
       for (j = 0; j <= i; j++)         x x x . . .    Each row has a range
         for (k...)              rows i x x x x . .    of lanes, the same at
           c[i][j] += ...               x x x x x .    every depth.

   Such a tile shares the panels of its whole neighbours.  It runs one row at a
   time, and the lanes that the row lacks repeat its last.  */

#pragma once

#include "loops/schedule/ast/symbols.h"
#include "loops/schedule/registers/kernel.h"

namespace peepx::loops
{

struct squared_domain
{
  /* The domain without its diagonals.  */
  isl::set points;
  kernel::row_ends ends;
};

/* Nothing if statement AT of BAND has no diagonal between the rows and the
   lanes of DESIGN, or if its operands cannot be packed ahead of their use.  */
std::optional<squared_domain> square_off (symbol_table &symbols,
                                          const dependence_graph &band,
                                          unsigned at,
                                          const tile_design &design);

} // namespace peepx::loops
