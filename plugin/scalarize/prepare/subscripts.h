/* Brings into registers the vector variables that a variable subscript keeps in
   memory.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* Turns variable subscripts into selects where the options or the costs say so.
   Returns whether it changed FN, whose SSA form is then up to date.  */
bool select_subscripted_lanes (function *fn);

} // namespace peepx::scalarize
