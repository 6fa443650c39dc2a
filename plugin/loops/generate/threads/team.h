/* Runs a loop on a team of threads.  As with `#pragma omp parallel', the loop
   moves to a function of its own, and what it needs goes there in a block of
   memory:

     for (i = 0; i < n; i++)       data = { n, a, ... };
       body (i);                   GOMP_parallel (f.loops.0.thread.0, &data);

                                   void f.loops.0.thread.0 (data)
                                   {
                                     for (i in this thread's share of data->n)
                                       body (i);
                                   }  */

#pragma once

#include "loops/generate/function/context.h"
#include "loops/generate/threads/libgomp.h"

namespace peepx::loops
{

/* Has every thread run what BODY writes, into a function that knows all that
   CONTEXT knows, and waits for them.  Unless IS_WORTH_A_TEAM there is only one.
   If BODY NEEDS_BUFFERS, a thread that gets none leaves its share to the rest.
 */
void run_on_threads (
    function_context &context, tree is_worth_a_team, bool needs_buffers,
    const std::function<void (function_context &, team_member)> &body);

} // namespace peepx::loops
