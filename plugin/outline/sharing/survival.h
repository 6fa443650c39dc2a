/* Which functions will be there after the link.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

/* The percentage of a saving in FNDECL that may be set against a body.

   The linker keeps one unit's copy of each COMDAT function.  What outlining
   saves in the other copies is never seen, yet without --gc-sections their
   bodies stay.  So a saving counts only as far as its function is likely to be
   the one that is kept.  */
int survival_percent (tree fndecl);

/* Whether DECL is a weak reference, which nothing need define.  */
bool may_be_missing (tree decl);

} // namespace peepx
