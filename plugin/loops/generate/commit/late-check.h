/* Keeps the stack allowance without compiling anything twice.

   GCC compiles a generated function after its caller, and the variables of the
   unit after both.  So the caller can test a variable whose value is written
   only once the frame is known:

     if (the check passes && frame_of_product_loops_0 <= 1680)
       product.loops.0 (n, a, b, c);

   A function that turns out too large stays in the object, and never runs.  */

#pragma once

#include "loops/generate/generate.h"

namespace peepx::loops
{

/* Whether variables are still open to change after the current function.  */
bool can_check_late ();

/* Lets ONE run only if its function takes at most MOST_BYTES of stack.  SSA
   form must be updated afterwards.  */
void check_frame_late (const version &one, HOST_WIDE_INT most_bytes);

/* Call it once, with the pass in whose name remarks are made.  */
void register_late_check (opt_pass *loop_pass);

} // namespace peepx::loops
