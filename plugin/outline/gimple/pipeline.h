/* Lets a late pass see every function.

   GCC takes one function at a time from the late optimizers to assembly.  Here
   each is first taken only as far as expansion; when GCC comes to it, it picks
   up from there.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* Runs the GIMPLE optimizers on the function of NODE.  Callees should come
   first, as they do in GCC.  */
void optimize_ahead (cgraph_node *node);

/* Notes that FNDECL needs nothing more before expansion.  */
void mark_optimized (tree fndecl);

bool is_optimized (tree fndecl);

/* Makes GCC skip what was done ahead.  Call it once.  */
void register_pipeline_callbacks ();

} // namespace peepx::outline
