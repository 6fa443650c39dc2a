/* The shape in which GCC leaves the loops that `omp for collapse (2)' merges.
 */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* An integer of a loop header, and the statement that adds 1 to it.  */
struct digit
{
  gphi *phi = nullptr;
  gassign *step = nullptr;

  tree now () const { return gimple_phi_result (phi); }
  tree next () const { return gimple_assign_lhs (step); }
};

/* A digit goes on while it is CODE BOUND, where CODE is <, <= or !=.  */
struct digit_limit
{
  tree_code code = ERROR_MARK;
  /* Does not change in the loop.  */
  tree bound = NULL_TREE;
  /* The test is made after the step.  */
  bool is_on_next = false;
};

/* A loop that ends each trip with two tests.  It is left at the limit of DONE.
   At the limit of COLUMN, that goes back to FIRST_COLUMN and ROW takes a step;
   otherwise COLUMN does.  Nothing else happens after the first test.  */
struct odometer
{
  loop_p loop = nullptr;
  gcond *exit_test = nullptr;
  digit done, column, row;
  digit_limit done_limit, column_limit;
  tree first_column = NULL_TREE;
  /* The blocks after EXIT_TEST.  */
  std::vector<basic_block> tail;
};

/* What PHI, in a loop header, gets from the latch, which may merely pass it on.
 */
tree value_on_next_trip (gphi *phi);

std::optional<odometer> as_odometer (loop_p loop);

} // namespace peepx::loops
