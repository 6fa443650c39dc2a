/* Stage 2, only before inlining: what must wait for the optimizers.

   A call is opaque.  What has moved to a body no longer tells the code around
   it anything, and learns nothing from it:

       n &= 7;                          n &= 7;
       if (n > 9) bad_size ();    =>    body (n, 9);     the call now survives

   After the optimizers that costs nothing.  Before them it can keep a call of a
   function that exists nowhere, draw a warning, or just cost bytes.  The files
   of this folder find such code, which is then left to outline-late.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* Why FN, the current function, must wait until after inlining; or null.  */
const char *early_refusal (function *fn);

} // namespace peepx::outline
