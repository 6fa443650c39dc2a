/* Which calls may move, and which of their operands may become parameters.
   plugin/outline-gimple.rules names the functions that need care; this applies
   its tables, and knows GCC's built-ins.

       memset (p, 0, 16);     p may differ between copies.  16 may not: with a
                              variable size, two stores would become a call.

   All functions here are about the current function.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* Whether CALL does the same in whichever function it stands.  */
bool may_outline_call (gcall *call);

/* Whether argument INDEX of CALL, if it is a constant, has to stay one.  */
bool needs_constant_argument (gcall *call, unsigned index);

/* Whether the policy keeps some argument of CALLEE constant.  */
bool has_constant_arguments (tree callee);

/* Whether STMT divides integers for which the target has no instruction.  */
bool divides_by_library (gassign *stmt);

/* Whether CALL is of memcpy or its like, with a constant size.  */
bool may_expand_inline (gcall *call);

/* Whether STMT is a signed division for which GCC, knowing that the operands
   are not negative, may call the library's unsigned one.  A body would not
   know. */
bool picks_library_call_by_range (gassign *stmt);

/* Whether calls of CALLEE may go through a pointer.  */
bool may_call_indirectly (tree callee);

/* Whether the first of ATTRIBUTES, of the function type TYPE, changes how such
   functions are called.  */
bool sets_convention (tree type, tree attributes);

/* Whether a value of the neutral type TYPE travels in one register.  */
bool is_passable (tree type);

} // namespace peepx::outline
