/* Which functions may end up as one.  The inliner has yet to run, so all of
   this errs towards "they may".  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

using function_set = std::unordered_set<cgraph_node *>;

/* Whether GCC compiles NODE for callers that it knows nothing of.  Then nothing
   that a caller in the unit knows can make any of its code dead.  */
bool is_always_emitted (cgraph_node *node);

/* The functions that call SYMBOL or name it.  */
function_set users_of (symtab_node *symbol);

/* Adds to FOUND each function whose facts may reach one of them, by inlining or
   cloning: first the users that it may vanish into, then all that those call.
 */
void add_joined_functions (function_set &found);

/* The functions that inlining could bring into code which must not call a body,
   or not one in their section.  A call through a pointer may yet become direct,
   so this follows addresses too, also through the variables that hold them.  */
std::unordered_set<symtab_node *> inlinable_into_exempt_code ();

} // namespace peepx::outline
