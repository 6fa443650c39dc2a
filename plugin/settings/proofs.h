/* Some programs build only because the optimizers prove something:

       if (index > limit) bad_index ();            (defined nowhere)
       if (at) value = parse (at);  ...  return at ? value : -1;

   The first needs the call to vanish, and the second, under -Werror, needs GCC
   to see that the two conditions agree.  */

#pragma once

#include "support/gcc.h"

namespace peepx::settings
{

/* Whether FN may be such code.  No -W option has a say.  */
bool needs_all_proofs (function *fn);

} // namespace peepx::settings
