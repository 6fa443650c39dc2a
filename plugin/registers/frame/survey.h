/* What needs the frame of the current function.  Only before allocation can
   the code tell: later, all is an offset from the stack pointer.  */

#pragma once

#include "support/gcc.h"

namespace peepx::registers
{

struct frame_survey
{
  bool has_locals;
  /* Whether it names what its caller put on the stack.  */
  bool reaches_arguments;
};

frame_survey survey_frame ();

} // namespace peepx::registers
