/* Functions that must not come to call any code of ours.

   A flash driver copies a routine to RAM and runs the copy, where a relative
   call would lead nowhere.  A Cortex-M handler is a plain C function whose
   latency and stack its author has counted.  Neither has an attribute that says
   so; the way in which the program uses them does.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

/* Marks such functions, in a way that their clones and their LTO copies
   inherit.  The unit must be in SSA form.  Optimization shows more of them, so
   it may be called again.  */
void mark_self_contained_functions ();

/* Marks those that only another unit shows to be such.  Needs no bodies.  */
void mark_self_contained_across_units ();

/* Whether the program may read the bytes of FNDECL.  */
bool may_be_copied (tree fndecl);

/* Why FNDECL must stay self-contained, or null.  */
const char *why_self_contained (tree fndecl);

} // namespace peepx
