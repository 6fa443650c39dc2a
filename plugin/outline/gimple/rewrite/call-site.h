/* Replaces a copy of a region by a call of its body.  */

#pragma once

#include "outline/gimple/rewrite/signature.h"

namespace peepx::outline
{

/* Replaces copy number COPY, and those that continue its run, in the current
   function.  The copies of
   a function must be replaced last to first, so that what the listing says of
   the earlier ones stays true; repair_function must follow.  */
void replace_copy (const listing &code, const signature &interface,
                   unsigned copy, tree body, location_t where);

} // namespace peepx::outline
