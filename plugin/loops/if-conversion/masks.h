/* Makes the arms of a loop's branches fit to run on every trip.

     if (x < 0)                     m = x < 0;
       y = 0.1 * x;                 if (m)
                                      y = 0.1 * (m ? x : 0);

   As long as the branch stands, that changes nothing.  Once it has gone, the
   trips that would have passed an arm by compute with zeros, which raise no
   exception, not even for an inexact result.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Masks the operands of all that may raise an exception in the arms of LOOP.
   Returns false if it finds no condition for one of those arms; the loop then
   still computes the same.  */
bool mask_arms (loop_p loop);

} // namespace peepx::loops
