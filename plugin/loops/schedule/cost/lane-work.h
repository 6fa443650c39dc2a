/* The instructions of straight code in a strip of lanes.

     for (k...)                            2 vectors of 4 lanes:
       t -= a[k] * x[k][j];                1 + 2 loads, 2 fused operations, and
                                           a chain of 4 cycles through t  */

#pragma once

#include "loops/schedule/cost/body.h"
#include "loops/schedule/cost/work.h"

namespace peepx::loops
{

struct lane_work
{
  /* For each iteration, and once for what the loop around holds.  */
  work each, once;
  /* The cycles that each iteration adds to the longest chain.  */
  double chain = 0;
};

/* Of BODY, in VECTORS vectors of STRIPS.  COUNTER is that of the loop for which
   BODY was made, if any.  */
lane_work work_in_lanes (const machine &target, const lanes_step &strips,
                         unsigned vectors, const loop_body &body,
                         std::optional<symbol> counter);

/* Adds to TOTAL what the guards of RUNS take beyond their values.  */
void add_guards (work &total, const machine &target, const scop &model,
                 const lanes_step &strips, unsigned vectors, const code &runs);

} // namespace peepx::loops
