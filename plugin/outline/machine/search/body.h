/* Makes a body from the copies that have passed their checks, and the sites
   that replace them.  A later round treats both as it treats any other code, so
   each fact of theirs must hold for all that they stand for.  */

#pragma once

#include "outline/machine/search/copy.h"

namespace peepx::machine
{

/* The body of FORM that serves COPIES, which agree in their `unwinding'.  It is
   not yet part of the unit, so it can be priced and thrown away.  */
routine make_body (const stream &text, const shape &form,
                   const std::vector<usable_copy> &copies);

/* The instruction that takes the place of COPY and enters the body BODY_ID.  */
instruction make_site (const stream &text, const shape &form,
                       const usable_copy &copy, routine_id body_id);

/* Whether OP needs the body that it is in to have a frame.  */
bool needs_frame (const operation &op, const target &machine);

/* Notes that the last instruction of BODY has become a jump to a newer body.
   If all its calls have gone there, it also loses its frame.  */
void end_in_sibcall (program &unit, routine &body);

/* What BODY would save if its last call became the target's short jump, and it
   lost its frame.  Zero if that cannot be.  */
int short_sibcall_saving (const program &unit, const routine &body);

} // namespace peepx::machine
