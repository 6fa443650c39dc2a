/* Computes values later, so that fewer are live at once.  */

#pragma once

namespace peepx::registers
{

/* Runs before allocation.  */
void sink_computations ();

} // namespace peepx::registers
