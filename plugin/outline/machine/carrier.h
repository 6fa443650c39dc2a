/* Under the option `link', has the object carry its unit for the link step; see
   store/stored-unit.h.

   Two forked copies of the compiler write the two assemblies.  One parts from
   the real compilation before any pass of ours, and one just before the machine
   outliner searches.  Each sends its result through a pipe, and the real
   compilation appends them to its own assembly, which is otherwise the same as
   without the option.  */

#pragma once

#include "support/gcc.h"

#include "outline/machine/store/stored-unit.h"

namespace peepx::machine
{

/* Call it once, as the plugin starts.  */
void register_carrier ();

/* Whether the object will carry its unit.  */
bool is_carrying ();

/* Whether this is the copy that writes plain GCC's code.  It records functions,
   and must change none.  */
bool is_plain_copy ();

/* To be asked just before the search.  Returns true in a copy, which must write
   its text unchanged and call `hand_over'.  */
bool part_before_search ();

/* CODE tells of the last BYTES bytes of the functions' text.  */
void hand_over (stored_code code, size_t bytes);

} // namespace peepx::machine
