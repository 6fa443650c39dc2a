/* Keeps -fstack-usage an upper bound: what a function reports includes the
   frames of the bodies that now do part of its work.  */

#pragma once

namespace peepx::outline
{

/* Call it once.  */
void register_stack_usage_callback ();

} // namespace peepx::outline
