/* `omp for collapse (2)' gives a thread one loop, whose counters turn like an
   odometer and so are not affine.  A nest inside that loop runs ahead through
   as large a rectangle as the thread's share allows:

     do {                          do {
       body (i, j);                  for (r = 0; r < rows; r++)
       if (++done == end)              for (c = 0; c < columns; c++)
         break;                          body (i + r, j + c);
       if (++j == n)                 move done, i and j to the last of those;
         j = 0, i++;                 the same two tests
     } while (1);                  } while (1);

   The body sees the same values in the same order.  A share takes three
   rectangles at most: the end of a row, whole rows, and the start of a row.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

bool has_collapsed_loop (function *fn);

/* Rewrites those that are free of side effects.  Returns the headers of the
   loops that now go from one rectangle to the next.  */
std::set<basic_block> unfold_collapsed_loops (function *fn);

} // namespace peepx::loops
