/* Thumb-1 has no jump that reaches far, so GCC ends each function in a call and
   a return, and so do bodies.  One that lies near its callee can jump instead:

     push  {r3, lr}
     movs  r1, #5                movs  r1, #5
     bl    set_pin       =>      b     set_pin
     pop   {r3, pc}  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

/* Has the sites of each body that only calls another enter that one.  */
void skip_forwarding_bodies (image &);

/* Makes the jumps that reach, once no piece can grow any more.  Each distance
   is taken to be MARGIN more than it seems.  Returns how many it made.  */
unsigned make_last_calls_jumps (image &, plan &places, const survey &found,
                                int margin);

} // namespace peepx::link
