/* Some programs link only because GCC removes a call:

       if (sizeof *p != size_of (kind)) wrong_size ();     (defined nowhere)

   A body made before inlining hides values, ranges and the contents of memory
   from the optimizers, and could keep such a call alive.  So the early stages
   stay out of all code whose facts may reach one.  */

#pragma once

#include "outline/gimple/early/inlining.h"
#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{

/* The functions that name a symbol which may exist nowhere, and those that
   inlining or cloning may join to them.  */
function_set may_decide_link_checks (phase when);

} // namespace peepx::outline
