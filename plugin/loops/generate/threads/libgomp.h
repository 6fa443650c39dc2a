/* The calls into libgomp.  The program was not written for threads, and must
   not notice them: errno keeps its value, and `fork' still works.  */

#pragma once

#include "loops/generate/function/builder.h"

namespace peepx::loops
{

/* One thread's place in its team, in the index type.  The thread that started
   the team is number 0.  */
struct team_member
{
  tree number, team_size;
};

/* For the function that a team runs: which of them this thread is.  */
team_member identify_member (function_builder &out);

/* Has each thread of a team call ENTRY with the pointer DATA, and waits for
   all. The team is this thread alone unless IS_WORTH_A_TEAM, and in the child
   of a fork.  WHERE is the location of the nest.  */
void start_team (function_builder &out, location_t where, tree entry, tree data,
                 tree is_worth_a_team);

} // namespace peepx::loops
