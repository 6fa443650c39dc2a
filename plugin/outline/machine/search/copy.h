/* Whether, and how, one copy of a repeat can give way to a shared body.

   The copies of a repeat have the same text, but not the same surroundings.  A
   register that a call overwrites may be live at one and dead at the next, and
   each has an unwind state of its own.  Nothing here changes the code.  */

#pragma once

#include "outline/machine/search/shape.h"

namespace peepx::machine
{

struct usable_copy
{
  position start;
  const call_sequence *sequence;
  /* It ends a body, which will lead into the new one and not come back.  */
  bool is_suffix;
  /* Copies can share a body if they agree in this: the state in which a tail
     begins, or the registers that a called body saves for its caller.  */
  frame_id unwinding;
};

/* Checks the copy of FORM at START against the code around it.  */
std::optional<usable_copy> check_copy (const stream &text, const shape &form,
                                       position start);

/* Drops those of COPIES that hold one half of an address without the other, if
   their body may lie in another section than one of them.  A linker that
   relaxes the halves need treat them alike only within one section.  */
void drop_split_addresses (const stream &text, const shape &form,
                           std::vector<usable_copy> &copies);

/* The unwind state that a tail of FORM has where its copy had STATE.  */
frame_state state_in_tail (frame_state state, const shape &form);

/* Adds to SAVES the registers that the instruction at PLACE overwrites and
   that were saved since START, as seen from the stack pointer at START.  */
void note_saves (const stream &text, position start, position place,
                 frame_state &saves);

} // namespace peepx::machine
