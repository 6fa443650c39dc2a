/* Runs a loop on a team of threads.  As with `#pragma omp parallel', the loop
   moves to a function of its own, and its inputs go there in memory:

     for (i = 0; i < n; i++)       data = { n, a, ... };
       body (i);                   GOMP_parallel (f.loops.0.thread.0, &data);

                                   void f.loops.0.thread.0 (data)
                                   {
                                     for (i in this thread's share of data->n)
                                       body (i);
                                   }

   Nothing comes back but the stores to arrays and the exception flags, so the
   scheduler shares no loop that leaves a value in a variable or in errno.  */

#pragma once

#include "loops/generate/function/context.h"
#include "loops/generate/threads/libgomp.h"

namespace peepx::loops
{

/* Has a team run what BODY writes, and waits for it.  BODY gets the context of
   a new function that knows all that CONTEXT knows, and the share to run there.
   Each share is run once.  Unless IS_WORTH_A_TEAM there is only one.

   If BODY NEEDS_BUFFERS, a thread that gets none leaves its share to others. */
void run_on_threads (
    function_context &context, tree is_worth_a_team, bool needs_buffers,
    const std::function<void (function_context &, team_member)> &body);

} // namespace peepx::loops
