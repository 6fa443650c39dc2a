/* Which instructions may change places.  Two may unless one writes a register
   or a byte of memory that the other reads or writes.  Memory is told apart
   only by its area, and by constant offsets from one register.  */

#pragma once

#include "outline/machine/code/target.h"

namespace peepx::machine
{

/* Whether INSN has no effect that the functions below do not weigh.  */
bool is_movable (const program &unit, const target &machine,
                 const instruction &insn);

/* Flags that both set and that nothing reads are no conflict.  Without that,
   next to nothing could move on x86 or Thumb-1.  */
bool registers_conflict (const program &unit, const instruction &first,
                         const instruction &second);

/* Whether two neighbours, both movable, do the same in either order.  */
bool commute (const program &unit, const instruction &first,
              const instruction &second);

/* The registers that are live at all of the places from BEGIN to END, both
   included.  Among them are those that the routine has to preserve.  */
register_set live_throughout (const instruction *begin, const instruction *end);

/* Works out liveness again for the reordered instructions from BEGIN up to END.
   ALWAYS is what `live_throughout' gave before they moved.  */
void update_liveness (const program &unit, instruction *begin, instruction *end,
                      register_set always);

} // namespace peepx::machine
