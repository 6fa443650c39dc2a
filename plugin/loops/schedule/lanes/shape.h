/* How many lanes a strip has.

     for (j...)                            Each step waits 4 cycles for the one
       for (k...)                          before, and 2 can start in a cycle,
         t -= a[k] * x[j][k];              so 8 vectors keep the units busy.  */

#pragma once

#include "loops/schedule/analysis/statement.h"
#include "loops/schedule/code.h"
#include "loops/schedule/environment.h"

namespace peepx::loops
{

/* Sets the width of STRIPS, to run STMTS along their dimension LANE.  */
void choose_width (lanes_step &strips, const machine &target,
                   const group &stmts, unsigned lane);

/* How many copies of the outer loop of STMTS to jam, which are part of the body
   of STRIPS; 1 if they would share nothing.  */
unsigned jam_factor (const lanes_step &strips, const machine &target,
                     const group &stmts, const isl::id &lane);

/* Sets the shapes of STRIPS, whose lanes take LANE_BYTES each of the ROOM for
   buffers.  Returns how much of that they need.  */
unsigned choose_shapes (lanes_step &strips, const machine &target,
                        const scop &model, const index_expr &lane_bytes,
                        unsigned room);

} // namespace peepx::loops
