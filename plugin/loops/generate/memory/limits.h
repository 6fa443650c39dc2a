/* How much memory the new code of the current function may take, and where.

                        more stack    buffers
     hosted             2 KiB         a slot of the pool
     bare metal         256 bytes     none
     loops-stack-bytes  more by that  that much, on the stack

   A thread may have as little as 16 KiB of stack, and a microcontroller that
   much RAM in all.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Whether the function is part of an ordinary program, under an operating
   system.  A kernel or a boot loader is not, whichever compiler builds it.  */
bool is_hosted ();

/* Whether buffers come from the pool, rather than from the stack.  */
bool buffers_are_pooled ();

/* What a plan may take for its buffers; perhaps 0.  */
unsigned buffer_bytes ();

/* How much more stack the function may take, with all that it calls of ours,
   than without the plugin.  */
HOST_WIDE_INT stack_allowance ();

} // namespace peepx::loops
