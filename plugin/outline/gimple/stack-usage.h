/* Keeps -fstack-usage an upper bound: what a function reports includes the
   frames of the bodies that now do part of its work.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* The body that each call in the current function's RTL goes to, if any.  */
std::vector<tree> called_bodies ();

/* Call it once.  */
void register_stack_usage_callback ();

} // namespace peepx::outline
