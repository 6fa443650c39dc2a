/* Which registers the callers of each function need it to give back.  The ABI
   says all that a callee must save; but where every caller is known, it is only
   those that hold a value across one of the calls.

   Only a local function has known callers.  Another image may be linked against
   the symbols of this one, so a global function keeps to the ABI.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

/* By routine_id, before any function has a site.  */
std::vector<machine::register_set> needs_of_callers (const image &,
                                                     const script_editor &);

} // namespace peepx::link
