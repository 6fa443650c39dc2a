/* Finds the shape of a register tile for a task, from its accesses alone.

   The task must update one cell all along some dimension, the depth.  A block
   of such cells, some rows by some lanes, then stays in registers.  What does
   not vary with the row is computed once, in a panel, and loaded as vectors;
   what does not vary with the lane is computed once a row and broadcast.  Each
   cell is a lane of its own, so no sum is ever reordered.  */

#pragma once

#include "loops/schedule/code.h"
#include "loops/schedule/task.h"

namespace peepx::loops
{

/* The parts that a task's dimensions play.  Without lanes, rows only serve to
   keep several sums in flight.  Without rows nothing is shared, so vectors come
   straight from memory.  */
struct roles
{
  unsigned depth = 0;
  std::optional<unsigned> row, lane;

  bool packs () const { return row && lane; }
};

struct tile_design
{
  roles parts;
  tile_shape shape;
  /* What one step along the depth takes of the panel.  */
  unsigned panel_row_bytes = 0;
  /* How many steps the panel holds.  */
  unsigned depths = 0;
};

/* Whether TASK reads its own cell, and keeps to it along DIMENSION.  */
bool reduces_along (const task &task, unsigned dimension);

/* A task as a kernel runs it; see the flags of the same names there.  */
struct kernel_form
{
  task body;
  bool stores_only_changes = false;
  bool gives_up_on_nan = false;
};

kernel_form form_for_kernel (const task &source);

/* The best tile for TASK, if any is worth having.  */
std::optional<tile_design> design_tile (const task &task);

/* TASK as a kernel of DESIGN, still without assignment and stretches.  */
std::optional<kernel> fit_kernel (const task &task, const tile_design &design);

/* Whether GCC may reorder the sums of TASK, and so vectorize along them.  */
bool is_reorderable (const task &task);

/* Whether plain loops would sum, one term after another, what the source lets
   GCC sum in vectors.  */
bool has_simd_sum (const group &tasks);

} // namespace peepx::loops
