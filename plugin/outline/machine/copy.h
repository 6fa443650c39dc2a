/* Whether, and how, one copy of a repeat can give way to a shared body.  */

#pragma once

#include "outline/machine/shape.h"

namespace peepx::machine
{

struct usable_copy
{
  position start;
  const entrance *way_in;
  /* It ends a body, which will lead into the new one and not come back.  */
  bool is_suffix;
  /* Copies can share a body if they agree in this: the state in which a tail
     begins, or the registers that a called body saves for its caller.  */
  frame_id unwinding;
};

/* Checks the copy of FORM at START against the code around it.  */
std::optional<usable_copy> check_copy (const stream &text, const shape &form,
                                       position start);

/* Whether the copy at START holds one half of an address without the other.  A
   linker that relaxes the halves need do so only within one section.  */
bool splits_address (const stream &text, const shape &form, position start);

/* The body for FORM, as if COPY were its only user.  */
routine make_body (const stream &text, const shape &form,
                   const usable_copy &copy);

/* Makes BODY fit to serve COPY as well.  */
void add_user (routine &body, const stream &text, const shape &form,
               const usable_copy &copy);

/* The instruction that takes the place of COPY and enters the body BODY_ID.  */
instruction make_site (const stream &text, const shape &form,
                       const usable_copy &copy, routine_id body_id);

} // namespace peepx::machine
