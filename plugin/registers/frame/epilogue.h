/* Folds the release of a small frame into the pop that follows it.  */

#pragma once

namespace peepx::registers
{

/* Runs once the function has its epilogues.  */
void fold_frame_into_pops ();

} // namespace peepx::registers
