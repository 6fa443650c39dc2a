/* Calls from new code to the C library and to libgomp.  Only options that say
   so in the manual may bring these in.  */

#pragma once

#include "support/gimple-builder.h"

namespace peepx::loops
{

/* Calls NAME, which the program may not have declared.  */
tree call_library (gimple_builder &out, const char *name, tree result,
                   const std::vector<tree> &arguments);

/* Writes CALLS, and puts errno back after them if the C library is known.  */
void keeping_errno (gimple_builder &out, const std::function<void ()> &calls);

} // namespace peepx::loops
