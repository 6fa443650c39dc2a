/* Gives a branch a shorter form that GCC could not be sure of.  GCC chooses by
   lengths that are upper bounds, and before any code has gone into bodies:

     cmp   r0, #0
     beq   .L4            =>      cbz   r0, .L4

   No assembler mends such a form if it does not reach, so distances here are
   never too small.  Code may shrink afterwards, but must not grow.  */

#pragma once

#include <functional>

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* Shortens the branches of the function ID, if there are any to shorten and
   MAY_CHANGE then agrees.  Returns the bytes saved.  */
int shorten_near_branches (program &unit, routine_id id,
                           const std::function<bool ()> &may_change);

} // namespace peepx::machine
