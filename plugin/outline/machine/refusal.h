/* Which functions the machine outliner leaves alone.  */

#pragma once

#include "outline/machine/record/unwind-notes.h"

namespace peepx::machine
{

/* Why the current function must stay as it is, in words for a remark; or null.
   MACHINE is null on a target that the outliner does not know.  It may be asked
   at any time after the function has its prologue.  */
const char *refusal (const back_end *machine, unwind_notes &notes);

} // namespace peepx::machine
