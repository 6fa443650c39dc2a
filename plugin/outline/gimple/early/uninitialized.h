/* GCC keeps quiet about

       if (at) value = parse (at);  ...  return at ? value : -1;

   only while it sees that the two conditions agree.  With the first in a body,
   -Wmaybe-uninitialized would fire, and people build with -Werror.  That
   warning is given before outline-late runs, which is therefore free to take
   such code.  */

#pragma once

#include "outline/gimple/early/inlining.h"

namespace peepx::outline
{

/* The functions with a variable that is set on some paths only, and those that
   may be joined to them.  No -W option has a say: those never change code.  */
function_set may_decide_warnings ();

} // namespace peepx::outline
