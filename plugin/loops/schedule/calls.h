/* Calls to the math library.  One costs more than any access to memory, so no
   order pays that makes more of them than the source does.  */

#pragma once

#include "loops/schedule/task.h"

namespace peepx::loops
{

/* Whether ONE is a call that the target has no instruction for.  */
bool is_library_call (const node &one);

/* Whether A and B use the result of one call, which each would make again if
   they ran in separate loops.  */
bool share_a_call (const task &a, const task &b);

/* How many calls the deepest of TASKS make in each turn of an innermost loop
   over INNER.  GCC moves the others out of that loop.  */
unsigned calls_per_turn (const group &tasks, unsigned inner);

} // namespace peepx::loops
