/* Drops the test of a result where the callee has left the flags that it would
   set.  Thumb-1 sets them with nearly every move, and has no branch on zero:

     f:  movs r0, r4            bl   f                 bl   f
         pop  {r4, pc}          cmp  r0, #0     =>     beq  .L3
                                beq  .L3

   The callee does not change, so its other callers lose nothing.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

/* After this no code may be outlined, since a body may overwrite flags that the
   records call dead.  Returns how many tests have gone.  */
unsigned drop_result_tests (image &);

} // namespace peepx::link
