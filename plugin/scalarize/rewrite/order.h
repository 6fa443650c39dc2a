/* Orders the new statements of each block so that few values are live at
   once.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* Moves only statements that define a name in MOVABLE.  Loads may pass stores,
   so virtual operands have to be renamed afterwards.  */
void order_statements (function *fn, const_bitmap movable);

} // namespace peepx::scalarize
