/* Runs generated code on a team of libgomp's threads.  */

#pragma once

#include "loops/generate/frame.h"

namespace peepx::loops
{

/* One thread's place in its team, in the index type.  */
struct team_member
{
  tree number, team_size;
};

/* Has every thread run what BODY writes, into a function that knows all that
   HERE knows, and waits for them.  Unless IS_WORTH_A_TEAM there is only one.
   If BODY NEEDS_BUFFERS, a thread that gets none leaves its share to the rest.
 */
void run_on_threads (frame &here, tree is_worth_a_team, bool needs_buffers,
                     const std::function<void (frame &, team_member)> &body);

} // namespace peepx::loops
