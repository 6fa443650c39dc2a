/* Renames registers so that more of a function repeats earlier code.  */

#pragma once

namespace peepx::machine
{

/* Works on the current function.  Returns how many exchanges it made.  */
unsigned rename_registers ();

} // namespace peepx::machine
