/* What surrounds the program: an operating system, or nothing.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

/* Whether an option that begins with START is on the command line.  */
bool was_given (const char *start);

/* Whether the unit is for bare metal, or freestanding.  Such code has little
   memory, and is likely to be linked by its author's own script.  */
bool is_firmware ();

/* Lets is_firmware know at link time, where GCC does not pass -ffreestanding
   on.  Call it before the unit is written for LTO.  */
void mark_freestanding_functions ();

} // namespace peepx
