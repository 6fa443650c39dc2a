/* Stops the link if a script has parted a body from a function that uses it.

   With -ffunction-sections, a script may put .text.nor_erase in RAM and leave
   in flash a body that it shares with another function.  A linker would bridge
   the gap in silence.  So in firmware each such function refers to each such
   body by a relocation of short reach, for which the linker builds no veneer.
   An inline function has a section of its own even without that option.

     nor_erase:                        nor_erase:
       call  peepx.outlined.0    =>      jal   peepx.outlined.0

     (.text.nor_erase+0x4): relocation truncated to fit: R_RISCV_JAL against
     `peepx.outlined.0'

   This works on the text of the unit, where the calls of both outliners look
   alike.  */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

/* Whether this unit's calls of bodies in other sections are checked.  */
bool checks_ranges ();

/* Whether a body must then begin its section, so that none can run on into
   another.  */
bool bodies_begin_sections ();

/* What the checks add to a function that has any.  */
int range_check_bytes ();

/* Holds back the assembly of the unit, to add the checks at its end.  Call it
   once, before any function is written.  */
void start_range_checks ();

/* For a copy of the compiler whose text goes to the link step, which sees for
   itself where each section lies.  */
void drop_range_checks ();

} // namespace peepx::sharing
