/* How each value and cell of a body in lanes is held.  The generator follows
   these answers, and the price counts them.

     for (j...) in lanes                   a[k]         once for all lanes
       for (k...)                          x[k][j]      in vectors
         y[j] += a[k] * sin (x[k][j]);     sin (...)    lane by lane
                                           y[j]         held through the loop */

#pragma once

#include "loops/schedule/lanes/cells.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{

enum class lane_form
{
  /* One scalar serves all lanes.  */
  uniform,
  /* A read counts as this even if it has to be gathered.  */
  vectors,
  /* A scalar for each lane.  */
  scalars,
  /* A scalar for each lane, which needs the result of the lane before.  */
  in_turn
};

lane_home::place home_of (const lanes_step &strips, const cell &place);
/* Whether each lane has a value of its own in the located PLACE.  */
bool varies (const lanes_step &strips, const cell &place);

/* Whether the operation or call ONE, one of NODES, can take whole vectors.  */
bool runs_in_vectors (const machine &target, const lanes_step &strips, node one,
                      const std::vector<node> &nodes);

/* The form of each node of RUN.  */
std::vector<lane_form> forms_of (const machine &target,
                                 const lanes_step &strips, const run_step &run);

/* Whether RUN, whose guard varies, can run in all lanes with the idle ones
   masked.  Otherwise each lane takes a branch.  */
bool can_mask (const lanes_step &strips, const run_step &run,
               const std::vector<lane_form> &forms);

/* Whether one instruction reaches the lanes of PLACE that a mask picks.  If
   not, a strip with idle lanes takes a branch for each.  PLACE is unmoved.  */
bool has_masked_vectors (const machine &target, const scop &model,
                         const lanes_step &strips, const cell &place);

/* Whether SECOND, straight after FIRST, has a guard with the same value.  */
bool keeps_guard (const run_step &first, const run_step &second);

/* A cell that stays the same through a loop, and that no other access of the
   loop interferes with.  */
struct held_cell
{
  cell place;
  bool is_written = false;
  /* Each iteration touches it, whatever the guards.  */
  bool is_certain = false;
};

/* Those of LOOP, if it holds only assignments.  */
std::vector<held_cell> held_cells (const loop_step &loop);

/* Whether RUN has a guard that stays the same through LOOP, given its HELD
   cells.  */
bool has_steady_guard (const run_step &run, const loop_step &loop,
                       const std::vector<held_cell> &held);

} // namespace peepx::loops
