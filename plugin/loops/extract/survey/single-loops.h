/* Which loops to model although they hold no other.  GCC vectorizes most such
   loops well, but not one that picks a neighbour, tests its counter, or does
   arithmetic that may trap under a condition.

     for (i = 0; i < n; i++)
       b[i] = a[i] + a[i > 0 ? i - 1 : 0];

   One may stand alone, or be the row of a nest whose outer loops are beyond the
   model.  What those compute is then a parameter.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops::modelling
{

/* Whether FN may have such a loop.  Looks only at the kinds of statements, and
   does not need the loops in their normal form.  */
bool may_have_choosing_loop (function *fn);

/* Whether LOOP, which is valid and innermost, is one.  */
bool is_choosing_loop (loop_p loop);

} // namespace peepx::loops::modelling
