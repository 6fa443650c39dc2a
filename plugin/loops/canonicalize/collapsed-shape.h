/* Recognizes the shape in which GCC leaves the loops that `omp for collapse
   (2)' merges.  Nothing marks such a loop, so any loop of that shape will
   do.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* An integer of a loop header, and the statement that adds 1 to it.  */
struct unit_counter
{
  gphi *phi = nullptr;
  gassign *step = nullptr;

  tree now () const { return gimple_phi_result (phi); }
  tree next () const { return gimple_assign_lhs (step); }
};

/* A counter goes on while it is CODE BOUND, where CODE is <, <= or !=.  */
struct counter_limit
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
struct collapsed_loop
{
  loop_p loop = nullptr;
  gcond *exit_test = nullptr;
  unit_counter done, column, row;
  counter_limit done_limit, column_limit;
  tree first_column = NULL_TREE;
  /* The blocks after EXIT_TEST.  */
  std::vector<basic_block> tail;
};

/* What PHI, in a loop header, gets from the latch, which may merely pass it on.
 */
tree value_on_next_trip (gphi *phi);

/* LOOP as a collapsed loop, if it is one whose counters both go up by 1.  */
std::optional<collapsed_loop> as_collapsed_loop (loop_p loop);

} // namespace peepx::loops
