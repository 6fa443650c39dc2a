/* Which passes run on which function.  */

#pragma once

#include "support/gcc.h"
#include "support/pass-id.h"

namespace peepx
{

/* Whether PASS is to work on FNDECL, by the function's own optimization
   level, its attributes, and the enable, disable and exclude options.  */
bool pass_enabled (pass_id pass, tree fndecl);

/* Whether the user exempted FNDECL from PASS by attribute or by `exclude'.
   Such code may live in RAM, and must not come to call a shared body.  */
bool exempted (pass_id pass, tree fndecl);

/* Exempts FN from each pass that a function which has been inlined into it is
   exempt from.  Does nothing once FN has left GIMPLE.  */
void inherit_exemptions (function *fn);

/* Records `exclude' on the functions of the unit, so that it still holds when
   they are compiled at link time.  */
void mark_excluded_functions ();

} // namespace peepx
