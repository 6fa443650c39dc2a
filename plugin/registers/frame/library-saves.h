/* With RISC-V's -msave-restore, GCC takes the calls of __riscv_save_0 and
   __riscv_restore_0 out of a function that has no other frame.  It does not
   adjust offsets from the stack pointer, and looks only for named arguments
   there.  A variadic function that has lost its frame to us would then read its
   arguments 16 bytes too high.  */

#pragma once

namespace peepx::registers
{

/* Keeps GCC from doing that to any function whose code names the stack pointer.
   Call it once, as the plugin starts.  */
void guard_library_saves ();

} // namespace peepx::registers
