/* Keeps the figures of -fstack-usage and -fcallgraph-info upper bounds.

   GCC reports each function as it compiles it, which is before the machine
   outliner has run, and may be before a body that it calls is compiled.  So
   both reports are held back, and are put right at the end of the unit:

     f  16  static     =>     f  16 + 32 + 8  static

   for a GIMPLE body of 32 bytes that f calls, and a machine body that pushes 8.
   A call graph shows GIMPLE bodies as callees, so it gains only the 8.  */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

/* The most that machine bodies may add to a COMDAT body of the GIMPLE outliner.
   Its callers count on that: they may be linked with another unit's copy.  */
constexpr int comdat_body_allowance = 16;

/* Whether that limit holds for FNDECL.  */
bool has_stack_allowance (tree fndecl);

/* Notes that machine bodies take BYTES beyond the frame of FNDECL.  */
void add_stack_usage (tree fndecl, int bytes);

/* Call it once, as the plugin starts.  */
void register_stack_usage_callbacks ();

} // namespace peepx::sharing
