/* Puts small variables where short instructions can reach them.  */

#pragma once

namespace peepx::registers
{

/* Runs on GIMPLE, before the frame is laid out.  */
void align_small_locals ();

} // namespace peepx::registers
