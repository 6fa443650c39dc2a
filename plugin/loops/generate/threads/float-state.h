/* Each thread has floating-point modes and exception flags of its own.  A team
   borrows the caller's modes, and hands back the flags that it raises, so that
   the nest behaves as if one thread had run it.  <fenv.h> would need libm.  */

#pragma once

#include "loops/generate/function/builder.h"

namespace peepx::loops
{

/* The values of the target's floating-point control and status registers.  */
using float_state = std::vector<tree>;

float_state read_float_state (function_builder &out);
void write_float_state (function_builder &out, const float_state &state);

/* The thread's exception flags as an unsigned int; null if none are known.  */
tree raised_exceptions (function_builder &out);
/* Sets those FLAGS in this thread, without a trap.  */
void add_exceptions (function_builder &out, tree flags);

} // namespace peepx::loops
