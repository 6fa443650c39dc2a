/* Keeps small work arrays in registers, by unrolling the loops that index them.

     for (s = 0; s < 2; s++)               near0 = u[x];
       near[s] = u[x + s];                 near1 = u[x + 1];
     f[x] = near[1] - near[0];             f[x] = near1 - near0;  */

#pragma once

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* Gives variables to the private arrays of STRIPS, as long as that takes no
   more than MOST_CELLS in all.  */
void keep_in_variables (lanes_step &strips, unsigned most_cells);

} // namespace peepx::loops
