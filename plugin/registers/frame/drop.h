/* Does away with a frame that nothing needs.  Both run before allocation.  */

#pragma once

namespace peepx::registers
{

/* If the frame holds only a few values whose address is never needed, puts
   them into registers.  */
void promote_frame ();

/* If no instruction names the frame, makes it empty.  */
void drop_unused_frame ();

} // namespace peepx::registers
