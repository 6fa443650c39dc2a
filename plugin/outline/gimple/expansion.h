/* What outlining has left to do when GCC comes to expand a function.  Only then
   is it known where the calls of early bodies, and their tables, ended up.  */

#pragma once

namespace peepx::outline
{

/* Call it once.  */
void register_expansion_callbacks ();

} // namespace peepx::outline
