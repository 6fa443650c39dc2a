/* Which functions may give code to a body, in either outliner.  */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

/* Why FNDECL must call no body of any kind, or null.  Each outliner has further
   reasons of its own.  Needs only the declaration.  */
const char *refusal_to_share (tree fndecl);

} // namespace peepx::sharing
