/* Replaces a copy of a region by a call of its body.

       a = p->x + 1;              r = body (p, 1, &results);
       b = p->y;            =>    a = low half of r;  b = high half of r;
       c = f (a, b);              c = results[0];

   The call takes over the region's handler for exceptions, its line, what its
   debug statements said, and the ends of lifetimes that lay in it.  */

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
