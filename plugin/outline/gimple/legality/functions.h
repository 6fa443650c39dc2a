/* Which functions may give up code, and to whom.  sharing/eligibility.h has the
   reasons that hold for both outliners; these are the GIMPLE one's own.  */

#pragma once

#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{

/* Why no code can be taken out of FN, the current function, at WHEN; or null.
   The text completes "function left alone: ".  */
const char *function_refusal (function *fn, phase when);

/* Only functions of one class share code, since a body has one set of options,
   one family of sections and one set of sanitizers.  Equal vectors mean one
   class; they hold pointers, and so mean nothing outside this compilation.  */
std::vector<HOST_WIDE_INT> sharing_class (cgraph_node *node);

/* Whether the profile or the author says that BLOCK, of the current function,
   is hot.  -Os does not slow such code down by calls; -Oz does not care.  */
bool is_hot (basic_block block);

/* Whether an array, or a variable whose address is taken, could be the first in
   the current function to call for a stack protector.  That would cost bytes,
   and a reference to __stack_chk_fail.  */
bool would_gain_canary ();

} // namespace peepx::outline
