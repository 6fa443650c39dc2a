/* Stops saving the registers that no caller needs.  The frame keeps its size
   and its offsets:

     sw  s1, 4(sp)         =>                                 RISC-V, AArch64
     push {r4-r8, lr}      =>     push {r3-r7, lr}            Thumb-2

   On x86 each push is part of the frame's size, so all stay.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

/* Before any function has a site.  Returns how many registers are no longer
   saved.  */
unsigned drop_saves (image &, const script_editor &);

} // namespace peepx::link
